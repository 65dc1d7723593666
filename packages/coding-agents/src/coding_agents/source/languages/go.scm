; grammar: tree_sitter_go.language .go
; test-files: _test\.go$
