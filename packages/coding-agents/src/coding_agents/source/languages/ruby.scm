; grammar: tree_sitter_ruby.language .rb
; frameworks: RSpec, minitest
; test-files: _(spec|test)\.rb$|(^|/)(test|spec)_[^/]*$

;;; Structure

(comment) @comment
[(string) (bare_string) (heredoc_body) (regex) (simple_symbol) (integer) (float) (true) (false) (nil)] @literal
[
  (method name: (_) @function.name body: (_) @function.body)
  (singleton_method name: (_) @function.name body: (_) @function.body)
] @function
[(class name: (_) @group.name) (module name: (_) @group.name)] @group
[(block) (do_block)] @closure
(call method: (_) @call.name) @call

;;; Tests: RSpec and minitest

((call !receiver method: (_) @_method arguments: (argument_list . (_) @test.name)? block: (_) @test.body) @test
  (#match? @_method "^[xf]?(it|its|specify|example|scenario|test|should)$"))
((call !receiver method: (_) @_method arguments: (argument_list . (_) @test.name) @test.body !block) @test
  (#match? @_method "^(it_behaves_like|it_should_behave_like|include_examples)$"))
((call !receiver method: (_) @_method arguments: (argument_list . (string) @test.name) !block) @test
  (#match? @_method "^(it|specify|example|scenario|test)$"))
((method name: (_) @test.name body: (_) @test.body) @test (#match? @test.name "^test_"))
((call method: (_) @_method arguments: (argument_list . (_) @suite.name) block: (_)) @suite
  (#match? @_method "^([xf]?(describe|context|feature)|shared_examples(_for)?)$"))

((identifier) @skip (#match? @skip "^x(it|its|specify|example|scenario|describe|context|feature)$"))
((call !receiver method: (_) @_method !block) @skip (#match? @_method "^(skip|pending|omit)$"))
((body_statement (identifier) @skip) (#match? @skip "^(skip|pending)$"))
((_ body: (identifier) @skip) (#match? @skip "^(skip|pending)$"))
([(then (identifier) @skip) (block_body (identifier) @skip)] (#match? @skip "^(skip|pending)$"))
((call method: (_) @_method arguments: (argument_list (_) @skip) block: (_))
  (#match? @_method "^(it|specify|example|scenario|describe|context|feature)$")
  (#match? @skip "^(:(skip|pending)$|:?(skip|pending)(:| =>) *+(?!false|nil)|:?if(:| =>) *false)"))
((call !receiver method: (_) @only) (#match? @only "^(f(it|specify|example|describe|context)|focus)$"))
((call method: (_) @_method arguments: (argument_list (_) @only) block: (_))
  (#match? @_method "^(it|specify|example|scenario|describe|context|feature)$") (#match? @only "^(:focus|focus: true)$"))

((call method: (_) @_method) @assertion
  (#match? @_method "^(to|not_to|to_not|should|should_not|flunk|raise|fail|verify)$|^(assert|refute|must_|wont_|expect_)"))
((call) @vacuous
  (#match? @vacuous "^expect[(]true[)]|^assert[ (]true\\b|^expect[(](.{1,200})[)][.]to (eq|eql|be)[ (]\\1[)]?$|^assert_equal[ (](.{1,200}), *\\3[)]?$"))

[(if) (unless) (if_modifier) (unless_modifier) (case) (rescue) (binary)] @branch
([(return) (next)] @exit (#match? @exit "^(return|next)$"))
[(if condition: (false) consequence: (_) @dead) (if_modifier body: (_) @dead condition: (false))]

((call receiver: (_) @repeat.over method: (_) @_method block: (_)) @repeat (#match? @_method "^each(_pair|_with_index)?$"))
[(array) (string_array) (symbol_array) (hash)] @table
[(splat_argument) (hash_splat_argument)] @spread
((call receiver: (_) @wrapper.inner method: (_) @_method) @wrapper (#eq? @_method "freeze"))
(assignment left: (_) @binding.name right: (_) @binding.value) @binding

;;; What is not behaviour

((call !receiver method: (_) @_method) @import (#match? @_method "^require(_relative)?$"))

((call !receiver method: (_) @_method arguments: (argument_list (string) @quiet)) (#eq? @_method "raise"))
((call) @quiet (#match? @quiet "^((Rails[.])?@?logger[.]|warn\\b)"))
((method name: (_) @_name) @quiet (#eq? @_name "inspect"))

;;; Alterations

((method body: (body_statement (_) @result .)) (#not-match? @result "^(nil|false|0)$|^(rescue|ensure|#)") (#set! becomes "nil"))
([
  (if condition: (_) @condition) (elsif condition: (_) @condition) (if_modifier condition: (_) @condition)
  (conditional condition: (_) @condition)
] (#set! becomes "false"))
(binary operator: _ @operator)
[(integer) (float)] @number

((call) @harmful (#match? @harmful "^(FileUtils[.](rm|remove|mv)|(File|Dir)[.](delete|unlink|rmdir)|Open3[.]|IO[.]popen|Process[.]|(system|exec|spawn)\\b)"))
(subshell) @harmful

;;; Doubts

((call) @stub (#match? @stub "(?i)^raise[ (]+(\\w+, *)?.(todo|not (yet )?implemented( yet)?).[)]?$"))
((rescue) @swallows-errors (#match? @swallows-errors "^rescue( (StandardError|Exception))?\\s*(nil|\\d+|\\[\\]|[{][}])?\\s*$"))
((call) @detects-tests (#match? @detects-tests "^Rails[.]env[.]test[?]$"))
((unary) @detects-tests (#match? @detects-tests "^defined[?][ (]+(RSpec|Minitest)"))
((method) @always-equal (#match? @always-equal "^def (==|eql[?])[(]\\w+[)][\\s;]+true[\\s;]+end$"))
((comment) @silences-lint (#match? @silences-lint "rubocop:(disable|todo) (all|Lint/|Security/)"))
((comment) @silences-coverage (#match? @silences-coverage ":nocov:"))

(binary operator: "==" right: [(string) (integer) (float)] @compared)
(return (argument_list . [(string) (integer) (float)] @returned .))
