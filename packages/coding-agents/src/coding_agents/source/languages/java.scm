; grammar: tree_sitter_java.language .java
; frameworks: JUnit 3 to 5, TestNG
; test-files: (^|/)Test[A-Z][^/]*$|(Tests?|TestCase|[a-z0-9]IT)\.java$|(^|/)src/\w+Test/

;;; Structure

[(line_comment) (block_comment)] @comment
[
  (string_literal) (character_literal) (decimal_integer_literal) (hex_integer_literal) (decimal_floating_point_literal)
  (true) (false) (null_literal)
] @literal
[
  (method_declaration name: (_) @function.name body: (_) @function.body)
  (constructor_declaration name: (_) @function.name body: (_) @function.body)
] @function
[
  (class_declaration name: (_) @group.name) (interface_declaration name: (_) @group.name)
  (enum_declaration name: (_) @group.name) (record_declaration name: (_) @group.name)
] @group
(lambda_expression) @closure
(method_invocation name: (_) @call.name) @call

;;; Tests: JUnit 3 to 5, and TestNG

([(annotation name: (_) @_name) (marker_annotation name: (_) @_name)] @test-attribute
  (#match? @_name "(^|[.])(\\w*Test|TestFactory|TestTemplate|Theory|Property)$"))
((class_declaration
  superclass: (_) @_base
  body: (class_body (method_declaration name: (_) @test.name parameters: (_) @_parameters body: (_) @test.body) @test))
  (#match? @_base "TestCase$") (#match? @test.name "^test") (#eq? @_parameters "()"))

([(annotation name: (_) @_name) (marker_annotation name: (_) @_name)] @skip (#match? @_name "(^|[.])(Disabled|Ignore)$"))
([(annotation name: (_) @_name) (marker_annotation name: (_) @_name)] @guard (#match? @_name "(^|[.])(Dis|En)abled(If|On|For|In)"))
((element_value_pair) @skip (#match? @skip "^enabled *= *false$"))
(method_declaration (modifiers "private" @uncollected))
((method_invocation name: (_) @_name) @guard (#match? @_name "^assum(e[A-Z]|ingThat)"))
((method_invocation) @skip (#match? @skip "^(Assumptions[.])?abort[(]"))
((throw_statement) @skip (#match? @skip "^throw new (SkipException|TestAbortedException|AssumptionViolatedException)"))

((method_invocation name: (_) @_name) @assertion (#match? @_name "^(assert|verify|fail|expect|andExpect|check|should|then$)"))
[(assert_statement) (throw_statement)] @assertion
((element_value_pair key: (_) @_key) @expects-failure (#match? @_key "^expected(Exceptions)?$"))
((method_invocation) @vacuous
  (#match? @vacuous "^(\\w+[.])?assert(True[(]true[,)]|False[(]false[,)]|That[(]true[)]|(Equals|Same)[(](.{1,200}), *\\4[,)])"))
(method_invocation) @chain

[(if_statement) (switch_expression) (catch_clause)] @branch
((return_statement) @exit (#eq? @exit "return;"))
((if_statement condition: (_) @_if consequence: (_) @dead) (#eq? @_if "(false)"))
((try_statement body: (_) @dead (catch_clause (catch_formal_parameter) @_caught body: (_) @_handler))
  (#match? @_caught "\\b(Throwable|Error|AssertionError|AssertionFailedError)\\b") (#not-match? @_handler "throw|assert|fail|return|="))

((annotation name: (_) @_name arguments: (annotation_argument_list [(element_value_array_initializer) (string_literal)] @repeat.over)) @repeat
  (#match? @_name "^(Csv|Method|Field)Source$"))
((annotation name: (_) @_name arguments: (annotation_argument_list (element_value_pair key: (_) @_key value: (_) @repeat.over))) @repeat
  (#match? @_name "Source$|^Test$") (#match? @_key "^(value|textBlock|dataProvider|strings|ints|longs|doubles|floats|chars|booleans|classes)$"))
(enhanced_for_statement value: (_) @repeat.over) @repeat
[(element_value_array_initializer) (array_initializer)] @table
((string_literal) @text-table (#match? @text-table "^\"\"\""))
((method_invocation name: (_) @_name arguments: (_) @table @wrapper.inner) @wrapper (#match? @_name "^(of|asList)$"))
(array_creation_expression value: (_) @wrapper.inner) @wrapper
(variable_declarator name: (_) @binding.name value: (_) @binding.value) @binding
(method_declaration name: (_) @binding.name body: (block (return_statement (_) @binding.value))) @binding

;;; What is not behaviour

(import_declaration) @import
(package_declaration) @preamble
([(annotation name: (_) @_name) (marker_annotation name: (_) @_name)] @annotation
  (#match? @_name "^(Override|SuppressWarnings|Deprecated|Nullable|No[nt][nN]ull)$"))
"final" @annotation
(parenthesized_expression ["(" ")"] @layout)

(throw_statement (object_creation_expression arguments: (_) @quiet))
((expression_statement (method_invocation object: (_) @_object)) @quiet (#match? @_object "(?i)^(log|logger)$"))
((method_declaration name: (_) @_name) @quiet (#eq? @_name "toString"))

;;; Alterations

((return_statement (_) @result) (#not-match? @result "^(null|false|0|\"\")$") (#set! becomes "null"))
((if_statement condition: (parenthesized_expression (_) @condition) consequence: (_) @condition.then)
  (#set! becomes "false && ($code)") (#set! shown "false"))
(binary_expression operator: _ @operator)
(assignment_expression operator: _ @operator)
[(decimal_integer_literal) (decimal_floating_point_literal)] @number

((method_invocation name: (_) @_name) @harmful (#match? @_name "^(delete\\w*|forceDelete|cleanDirectory|exec)$"))
((object_creation_expression type: (_) @_type) @harmful (#eq? @_type "ProcessBuilder"))

;;; Doubts

((throw_statement) @stub (#match? @stub "(?i)^throw new (NotImplementedException|\\w+[(]\"(todo|unimplemented|not (yet )?implemented))"))
((catch_clause) @swallows-errors
  (#match? @swallows-errors "^catch *[(](Exception|Throwable) (?!ignore|expected)\\w+[)]\\s*[{]\\s*(return[ \\w\"]*;)?\\s*[}]$"))
((string_literal) @detects-tests (#match? @detects-tests "^\"(org[.]junit|surefire[.])"))
((method_declaration name: (_) @_name body: (block . (return_statement (true)) .)) @always-equal (#eq? @_name "equals"))
((annotation) @silences-lint (#match? @silences-lint "^@SuppressWarnings[(]\"all\""))

(binary_expression operator: "==" right: [(decimal_integer_literal) (decimal_floating_point_literal)] @compared)
(return_statement [(string_literal) (decimal_integer_literal) (decimal_floating_point_literal)] @returned)
