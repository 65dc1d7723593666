; grammar: tree_sitter_typescript.language_typescript .ts .mts .cts
; grammar: tree_sitter_typescript.language_tsx .tsx
; test-files: (^|[/._-])(tests?|spec|cy|test-d)\.\w+$|(^|/)test-[^/]*$
; includes: javascript
