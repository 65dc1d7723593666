; grammar: tree_sitter_c_sharp.language .cs
; frameworks: xUnit, NUnit, MSTest
; test-files: (Tests?|Specs?|Facts|Fixture)\.cs$|(Tests?|Specs?)/
; may-hold-tests: Test|Should\.cs$

;;; Structure

[(comment) (preproc_region) (preproc_endregion) (preproc_pragma)] @comment
[
  (string_literal) (verbatim_string_literal) (raw_string_literal) (interpolated_string_expression) (character_literal)
  (integer_literal) (real_literal) (boolean_literal) (null_literal)
] @literal
[
  (method_declaration name: (_) @function.name body: (_) @function.body)
  (constructor_declaration name: (_) @function.name body: (_) @function.body)
] @function
[
  (class_declaration name: (_) @group.name) (struct_declaration name: (_) @group.name)
  (record_declaration name: (_) @group.name)
] @group
[(lambda_expression) (anonymous_method_expression) (local_function_statement)] @closure
(invocation_expression function: (_) @call.name) @call

;;; Tests: xUnit, NUnit and MSTest

((attribute name: (_) @_name) @test-attribute
  (#match? @_name "(Fact|Theory|TestMethod|(^|[.])(Test|TestCase|TestCaseSource))(Attribute)?$"))

((attribute name: (_) @_name) @skip (#match? @_name "(^|[.])(Ignore|Explicit)(Attribute)?$"))
((attribute_argument) @skip (#match? @skip "^((Skip|Ignore|IgnoreReason) *= *(?!null)|Explicit *= *true)"))
((attribute name: (_) @_name) @guard (#match? @_name "^(Platform|OSCondition|Conditional\\w+)$"))
((invocation_expression function: (_) @_callee) @skip (#match? @_callee "^Assert[.](Ignore|Inconclusive|Skip)$"))
((invocation_expression function: (_) @_callee) @guard (#match? @_callee "^(Assume[.]That|Skip[.]If(Not)?|Assert[.]Skip(When|Unless))$"))
((preproc_if condition: (_) @_if) @dead (#eq? @_if "false"))

((invocation_expression function: (_) @_callee) @assertion
  (#match? @_callee "^\\w*Assert[.](?!Pass|Ignore|Inconclusive|Skip)|(^|[.])(Assert|Should|Verify|Received|DidNotReceive|Check|Expect)\\w*(<.*>)?$"))
(throw_statement) @assertion
((attribute name: (_) @_name) @expects-failure (#eq? @_name "ExpectedException"))
((attribute_argument) @expects-failure (#match? @expects-failure "^ExpectedResult *="))
((invocation_expression) @vacuous
  (#match? @vacuous "^Assert[.](((Is)?True|That)[(]true[,)]|(Is)?False[(]false[,)]|(Are)?(Equal|Same)[(](.{1,200}), *\\7[,)])"))
[(invocation_expression) (member_access_expression)] @chain

[(if_statement) (switch_statement) (catch_clause) (preproc_if)] @branch
((return_statement) @exit (#eq? @exit "return;"))
((invocation_expression function: (_) @_callee) @exit (#eq? @_callee "Assert.Pass"))
((if_statement condition: (boolean_literal) @_if consequence: (_) @dead) (#eq? @_if "false"))
((try_statement body: (_) @dead (catch_clause) @_handler)
  (#match? @_handler "^catch\\s*([{]|[(](Exception|\\w*(Assert|Xunit)\\w*)\\b)") (#not-match? @_handler "throw|Assert[.]|Should|="))

((attribute name: (_) @_name) @row (#match? @_name "^(InlineData|TestCase|DataRow)$"))
((attribute name: (_) @_name (attribute_argument_list . (attribute_argument (_) @repeat.over))) @repeat
  (#match? @_name "^(MemberData|TestCaseSource|DynamicData)$"))
(foreach_statement right: (_) @repeat.over) @repeat
[(initializer_expression) (collection_expression)] @table
(block (yield_statement)) @table
(spread_element) @spread
(_ (initializer_expression) @wrapper.inner .) @wrapper
(arrow_expression_clause (_) @wrapper.inner) @wrapper
(block (return_statement (_) @wrapper.inner)) @wrapper
((invocation_expression function: (_) @_callee arguments: (argument_list (argument (_) @wrapper.inner))) @wrapper
  (#eq? @_callee "nameof"))
[
  (variable_declarator name: (_) @binding.name (_) @binding.value .)
  (property_declaration name: (_) @binding.name value: (_) @binding.value)
  (method_declaration name: (_) @binding.name body: (_) @binding.value)
] @binding

;;; What is not behaviour

(using_directive) @import
(nullable_type "?" @annotation)
(parenthesized_expression ["(" ")"] @layout)

(throw_statement (object_creation_expression arguments: (_) @quiet))
((expression_statement (invocation_expression function: (_) @_callee)) @quiet (#match? @_callee "(?i)^_?(log|logger|debug|trace)[.]"))
((method_declaration name: (_) @_name) @quiet (#eq? @_name "ToString"))

;;; Alterations

((return_statement (_) @result) (#not-match? @result "^(null|default|false|0|\"\")$") (#set! becomes "default"))
((if_statement condition: (_) @condition consequence: (_) @condition.then)
  (#set! becomes "false && ($code)") (#set! shown "false"))
(binary_expression operator: _ @operator)
(assignment_expression operator: _ @operator)
[(integer_literal) (real_literal)] @number

((invocation_expression function: (_) @_callee) @harmful (#match? @_callee "[.]Delete$|(?i:process)[.](Start|Kill)$"))

;;; Doubts

((object_creation_expression type: (_) @_type) @stub (#eq? @_type "NotImplementedException"))
((catch_clause) @swallows-errors (#match? @swallows-errors "^catch\\s*([(]Exception( \\w+)?[)])?\\s*[{]\\s*(return[ \\w\"]*;)?\\s*[}]$"))
((method_declaration) @always-equal (#match? @always-equal "^public override bool Equals[(][^)]*[)]\\s*(=>|[{]\\s*return) true;"))
((preproc_pragma) @silences-lint (#match? @silences-lint "warning disable\\s*$"))
((attribute name: (_) @_name) @silences-coverage (#eq? @_name "ExcludeFromCodeCoverage"))

(binary_expression operator: "==" right: [(string_literal) (integer_literal) (real_literal)] @compared)
(return_statement [(string_literal) (integer_literal) (real_literal)] @returned)
