; grammar: tree_sitter_java.language .java
; test-files: (^|/)Test[A-Z][^/]*$|(Tests?|TestCase|[a-z0-9]IT)\.java$|(^|/)src/\w+Test/
