; grammar: tree_sitter_javascript.language .js .jsx .mjs .cjs
; test-files: (^|[/._-])(tests?|spec|cy)\.\w+$|(^|/)test-[^/]*$
