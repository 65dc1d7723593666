; grammar: tree_sitter_rust.language .rs
; test-files: (^|[/_])tests?\.rs$
; may-hold-tests: \.rs$
