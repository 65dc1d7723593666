; grammar: tree_sitter_python.language .py
; test-files: (^|/)(test_[^/]*|tests?|conftest)\.py$|_tests?\.py$
; may-hold-tests: (^|/)(test|check_|spec_)[^/]*$|_spec\.py$

; Python's tests are read with `ast`, in cases/python.py.

;;; Structure

(comment) @comment
(expression_statement . (string) .) @comment
[(string) (integer) (float) (true) (false) (none)] @literal
(function_definition name: (_) @function.name body: (_) @function.body) @function
(class_definition name: (_) @group.name) @group
(lambda) @closure
(call function: (_) @call.name) @call

;;; What is not behaviour

[(import_statement) (import_from_statement)] @import
(future_import_statement) @preamble @annotation
((if_statement condition: (_) @_if !alternative) @annotation (#match? @_if "^(\\w+[.])?TYPE_CHECKING$"))
[(type) (type_alias_statement) "->"] @annotation
(function_definition type_parameters: (_) @annotation)
(typed_parameter ":" @annotation)
(typed_default_parameter ":" @annotation)
(assignment ":" @annotation)
((decorated_definition (decorator) @_mark) @annotation (#match? @_mark "^@(\\w+[.])?overload$"))
(parenthesized_expression ["(" ")"] @layout)
(line_continuation) @layout

(expression_statement (ellipsis)) @quiet
(pass_statement) @quiet
(raise_statement (call arguments: (_) @quiet))
(assert_statement (_) "," (_) @quiet)
((expression_statement (assignment left: (identifier) @_name)) @quiet (#match? @_name "^(msg|message)$"))
((expression_statement (call function: (_) @_callee)) @quiet
  (#match? @_callee "(?i)(^|[._])(log|logger|logging)[.]\\w+$|(^|[._])warn\\w*$"))
((function_definition name: (_) @_name) @quiet (#match? @_name "^__(repr|rich_repr)__$"))

;;; Alterations

((return_statement (_) @result) (#not-match? @result "^(None|False|0|0[.]0|''|\"\"|\\[\\]|[{][}]|[(][)])$")
  (#set! becomes "None"))
((if_statement condition: (_) @condition consequence: (_) @condition.then) (#set! becomes "False"))
((elif_clause condition: (_) @condition consequence: (_) @condition.then) (#set! becomes "False"))
((conditional_expression "if" . (_) @condition) (#set! becomes "False"))
((if_clause (_) @condition) (#set! becomes "False"))
(binary_operator operator: _ @operator)
(augmented_assignment operator: _ @operator)
[(integer) (float)] @number

((call function: (_) @_callee) @harmful
  (#match? @_callee "(^|[.])(rmtree|unlink|rmdir|removedirs|Popen|check_call|check_output|create_subprocess_\\w+|send2trash)$|^(subprocess|multiprocessing|pexpect|sh)[.]|^os[.](remove|system|popen|exec|spawn|posix_spawn|fork|kill|rename|replace|truncate)|^shutil[.]move$"))
