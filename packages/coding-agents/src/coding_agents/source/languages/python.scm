; grammar: tree_sitter_python.language .py
; test-files: (^|/)(test_[^/]*|tests?|conftest)\.py$|_tests?\.py$
; may-hold-tests: (^|/)(test|check_|spec_)[^/]*$|_spec\.py$
