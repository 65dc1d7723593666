; grammar: tree_sitter_c_sharp.language .cs
; test-files: (Tests?|Specs?|Facts|Fixture)\.cs$|(Tests?|Specs?)/
; may-hold-tests: Test|Should\.cs$
