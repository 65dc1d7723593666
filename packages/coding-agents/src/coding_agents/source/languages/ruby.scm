; grammar: tree_sitter_ruby.language .rb
; test-files: _(spec|test)\.rb$|(^|/)(test|spec)_[^/]*$
