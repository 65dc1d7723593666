; grammar: tree_sitter_php.language_php .php
; test-files: Test(Case)?\.php$
