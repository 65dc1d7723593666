; grammar: tree_sitter_go.language .go
; frameworks: testing, testify
; test-files: _test\.go$

;;; Structure

(comment) @comment
[
  (interpreted_string_literal) (raw_string_literal) (rune_literal) (int_literal) (float_literal) (true) (false) (nil)
] @literal
((function_declaration name: (_) @function.name body: (_) @function.body) @function (#set! unused-name "_"))
((method_declaration
  receiver: (parameter_list (parameter_declaration type: (_) @function.receiver))
  name: (_) @function.name
  body: (_) @function.body) @function
  (#set! unused-name "_"))
(func_literal body: (_) @closure.body) @closure
(call_expression function: (_) @call.name) @call

;;; Tests: testing and testify

([
  (function_declaration name: (_) @test.name body: (_) @test.body)
  (method_declaration name: (_) @test.name body: (_) @test.body)
] @test (#match? @test.name "^(Test|Fuzz|Example)(?![a-z])"))

((call_expression function: (_) @_callee) @skip (#match? @_callee "^(t|tb|f|\\w+[.]T[(][)])[.]Skip(f|Now)?$"))
((source_file (comment) @unbuilt (package_clause)) (#match? @unbuilt "^//(go:build| ?[+]build) ignore"))
; A least version of Go, up to 1.29, is no condition. If the toolchain is older, the proof sees the tests go.
((source_file (comment) @guard (package_clause)) (#match? @guard "^//go:build (?!go1[.][12]?\\d\\s*$)"))

((call_expression function: (_) @_callee) @assertion
  (#match? @_callee "^(t|tb|b|f)[.](Error|Fatal|Fail)|^(assert|require|check|verify|[eE]xpect|panic)|^(s|suite|is|c)[.](Assert|Require|Equal|NotEqual|True|False|Nil|NotNil|NoErr|Error|Len|Contains|Empty|Check)|^m[.]Run$"))
; A helper that is given the test can fail it.
((call_expression arguments: (argument_list . (identifier) @_first)) @assertion (#eq? @_first "t"))
((call_expression) @vacuous
  (#match? @vacuous "^(assert|require)[.](True[(]t, true[,)]|Equal[(]t, (.{1,200}), \\3[,)])"))
[(call_expression) (selector_expression)] @chain

[(if_statement) (expression_switch_statement) (type_switch_statement) (select_statement)] @branch
((return_statement) @exit (#eq? @exit "return"))
(if_statement condition: (false) consequence: (_) @dead)

((call_expression function: (selector_expression field: (_) @_method) arguments: (argument_list . (interpreted_string_literal) @row.name)) @row
  (#eq? @_method "Run"))
(for_statement (range_clause right: (_) @repeat.over)) @repeat
(composite_literal type: [(slice_type) (array_type) (implicit_length_array_type) (map_type)] body: (_) @table @wrapper.inner) @wrapper
(short_var_declaration left: (expression_list . (_) @binding.name) right: (expression_list . (_) @binding.value)) @binding
(var_spec name: (_) @binding.name value: (expression_list . (_) @binding.value)) @binding

;;; What is not behaviour

((import_spec) @import (#set! keyword "import "))
(import_declaration) @annotation
(package_clause) @preamble
(parenthesized_expression ["(" ")"] @layout)

((call_expression function: (_) @_callee arguments: (_) @quiet) (#match? @_callee "^(errors[.](New|Wrapf?)|fmt[.]Errorf|panic)$"))
((expression_statement (call_expression function: (_) @_callee)) @quiet
  (#match? @_callee "(?i)(^|[.])(s?log|logger|klog)[.](?!Fatal|Panic)\\w+$|^debug|warn\\w*$"))
((method_declaration name: (_) @_name) @quiet (#match? @_name "^(GoString|Error)$"))
; Handing an error up is a message too: few tests can make every call fail.
((if_statement !initializer !alternative) @quiet (#match? @quiet "^if \\w*[eE]rr != nil [{]\\s*return[^\\n]*\\s*[}]$"))

;;; Alterations

; The old code stays in each, since Go does not compile a variable that nothing uses.
((return_statement (expression_list . (_) @result)) (#not-match? @result "^(nil|false|0|\"\"|\\w*[eE]rr|[\\w.]+[{][}])$")
  (#set! becomes "map[bool]$type{false: $code}[true]") (#set! shown "its zero value"))
[
  (function_declaration result: (parameter_list . (parameter_declaration type: (_) @result-type.type)))
  (method_declaration result: (parameter_list . (parameter_declaration type: (_) @result-type.type)))
] @result-type
([(function_declaration result: (_) @result-type.type) (method_declaration result: (_) @result-type.type)] @result-type)
((if_statement condition: (_) @condition consequence: (_) @condition.then) (#not-match? @condition "^\\w*[eE]rr != nil$")
  (#set! becomes "false && ($code)") (#set! shown "false"))
(binary_expression operator: _ @operator)
(assignment_statement operator: _ @operator)
[(int_literal) (float_literal)] @number

((call_expression function: (_) @_callee) @harmful
  (#match? @_callee "^(os[.](Remove|RemoveAll|Rename|Truncate|StartProcess)|exec[.]Command(Context)?|syscall[.](Exec|ForkExec|Kill|Unlink))$"))

;;; Doubts

((call_expression) @stub (#match? @stub "(?i)^(panic|errors[.]New)[(]\"(todo|unimplemented|not (yet )?implemented( yet)?|implement me)\\W*[)]"))
((if_statement) @swallows-errors (#match? @swallows-errors "^if err != nil [{]\\s*[}]$"))
((defer_statement) @swallows-errors (#match? @swallows-errors "^defer func[(][)] [{]\\s*(_ = )?recover[(][)]\\s*[}]"))
((call_expression) @detects-tests (#match? @detects-tests "^(testing[.]Testing[(]|flag[.]Lookup[(]\"test[.]|strings[.]\\w+[(].*os[.]Args.*[.]test(\\b|[.]))"))
((call_expression) @detects-tests (#match? @detects-tests "^os[.](Getenv|LookupEnv)[(]\"(\\w+_)?(TESTING|UNDER_TEST|TEST_MODE)\""))
((comment) @silences-lint (#match? @silences-lint "^// ?nolint($|:all| )"))

(binary_expression operator: "==" right: [(interpreted_string_literal) (int_literal) (float_literal)] @compared)
(expression_case value: (_) @compared)
(return_statement (expression_list . [(interpreted_string_literal) (int_literal) (float_literal)] @returned))
((function_declaration name: (_) @_name parameters: (_) @plain-function.parameters) @plain-function (#match? @_name "^(?!main$|init$)[a-z]"))
