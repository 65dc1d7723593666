; grammar: tree_sitter_php.language_php .php
; frameworks: PHPUnit, Pest
; test-files: Test(Case)?\.php$

;;; Structure

(comment) @comment @attribute
[(string) (encapsed_string) (heredoc) (nowdoc) (integer) (float) (boolean) (null)] @literal
[
  (function_definition name: (_) @function.name body: (_) @function.body)
  (method_declaration name: (_) @function.name body: (_) @function.body)
] @function
[(class_declaration name: (_) @group.name) (trait_declaration name: (_) @group.name)] @group
[(anonymous_function body: (_) @closure.body) (arrow_function body: (_) @closure.body)] @closure
[
  (function_call_expression function: (_) @call.name)
  (member_call_expression name: (_) @call.name)
  (scoped_call_expression name: (_) @call.name)
] @call

;;; Tests: PHPUnit and Pest

((method_declaration name: (_) @test.name body: (_) @test.body) @test (#match? @test.name "^test"))
((comment) @test-attribute (#match? @test-attribute "^/[*][*][\\s\\S]*@test\\b"))
((attribute) @test-attribute (#match? @test-attribute "(^|\\\\)Test$"))
((function_call_expression function: (_) @_callee arguments: (arguments . (argument (_) @test.name)) @test.arguments) @test
  (#match? @_callee "^(it|test)$"))
((function_call_expression function: (_) @_callee arguments: (arguments . (argument (_) @suite.name))) @suite
  (#eq? @_callee "describe"))

([(member_call_expression name: (_) @skip) (scoped_call_expression name: (_) @skip)] (#match? @skip "^markTest(Skipped|Incomplete)$"))
((member_call_expression object: (_) @_test name: (_) @skip) (#match? @_test "^(it|test|describe|beforeEach)[(]") (#match? @skip "^(skip|todo)$"))
((member_call_expression object: (_) @_test name: (_) @guard) (#match? @_test "^(it|test|describe)[(]") (#match? @guard "^(skip|only)On"))
((member_call_expression object: (_) @_test name: (_) @only) (#match? @_test "^(it|test|describe)[(]") (#eq? @only "only"))
((attribute) @guard (#match? @guard "^Requires"))
((method_declaration (visibility_modifier) @uncollected) (#not-eq? @uncollected "public"))

([
  (function_call_expression function: (_) @_name)
  (member_call_expression name: (_) @_name)
  (scoped_call_expression name: (_) @_name)
] @assertion (#match? @_name "^(assert|expect(?!NotToPerform)|should|verify|fail$)"))
(throw_expression) @assertion
((member_call_expression name: (_) @expects-failure) (#eq? @expects-failure "throws"))
([(member_call_expression) (scoped_call_expression)] @vacuous
  (#match? @vacuous "^([$]this->|\\w+::)assert(True[(]true[,)]|False[(]false[,)]|(Same|Equals)[(](.{1,200}), *\\4[,)])|^expect[(]true[)]|^expect[(](.{1,200})[)]->to(Be|Equal)[(]\\5[)]"))
[(member_call_expression) (member_access_expression)] @chain

[(if_statement) (switch_statement) (catch_clause)] @branch
((return_statement) @exit (#eq? @exit "return;"))
((if_statement condition: (_) @_if body: (_) @dead) (#eq? @_if "(false)"))
((try_statement body: (_) @dead (catch_clause type: (_) @_caught body: (_) @_handler))
  (#match? @_caught "^\\\\?(Throwable|Exception)$|AssertionFailed|ExpectationFailed") (#not-match? @_handler "throw|assert|expect|fail|="))

((attribute) @row (#match? @row "^TestWith\\b"))
((attribute (name) @_name parameters: (arguments (argument (_) @repeat.over))) @repeat (#eq? @_name "DataProvider"))
((comment) @repeat @repeat.over (#match? @repeat "@dataProvider") (#set! name-after "@dataProvider"))
((member_call_expression object: (_) @_test name: (_) @_method arguments: (arguments (argument (_) @repeat.over)) @repeat)
  (#match? @_test "^(it|test)[(]") (#eq? @_method "with"))
(foreach_statement . (_) @repeat.over) @repeat
(array_creation_expression) @table
(compound_statement (expression_statement (yield_expression))) @table
(array_element_initializer (variadic_unpacking)) @spread
(compound_statement (return_statement (_) @wrapper.inner)) @wrapper
[
  (assignment_expression left: (variable_name (name) @binding.name) right: (_) @binding.value)
  (method_declaration name: (_) @binding.name body: (_) @binding.value)
] @binding

;;; What is not behaviour

(namespace_use_declaration) @import
[(php_tag) (declare_statement) (namespace_definition !body)] @preamble
(simple_parameter type: (_) @annotation)
(_ ":" @annotation . return_type: (_) @annotation)
(parenthesized_expression ["(" ")"] @layout)

(throw_expression (object_creation_expression (arguments) @quiet))
((expression_statement) @quiet (#match? @quiet "^([$](this->)?logger->|Log::|error_log[(]|@?trigger_error[(])"))

;;; Alterations

((return_statement (_) @result) (#not-match? @result "^(null|false|0|''|\\[\\])$") (#set! becomes "null"))
((if_statement condition: (parenthesized_expression (_) @condition) body: (_) @condition.then) (#set! becomes "false"))
(binary_expression operator: _ @operator)
(augmented_assignment_expression operator: _ @operator)
[(integer) (float)] @number

((function_call_expression function: (_) @_callee) @harmful
  (#match? @_callee "^\\\\?(unlink|rmdir|rename|exec|system|shell_exec|passthru|proc_open|popen)$"))
(shell_command_expression) @harmful

;;; Doubts

((throw_expression) @stub (#match? @stub "(?i)^throw new [\\w\\\\]+[(].(todo|not (yet )?implemented( yet)?)\\W*[)]"))
((catch_clause) @swallows-errors
  (#match? @swallows-errors "^catch *[(]\\\\?(Exception|Throwable)( [$]\\w+)?[)]\\s*[{]\\s*(return[ \\w'\\[\\]]*;)?\\s*[}]$"))
([(string) (name)] @detects-tests (#match? @detects-tests "^.?PHPUNIT_|^runningUnitTests$"))
((comment) @silences-lint (#match? @silences-lint "phpcs:(disable|ignoreFile)\\s*($|[*]/)"))
((comment) @silences-coverage (#match? @silences-coverage "@codeCoverageIgnore"))

(binary_expression operator: ["==" "==="] right: [(string) (integer) (float)] @compared)
(return_statement [(string) (integer) (float)] @returned)
