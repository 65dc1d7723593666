; grammar: tree_sitter_javascript.language .js .jsx .mjs .cjs
; frameworks: jest, vitest, mocha, node, ava, tape, Playwright
; test-files: (^|[/._-])(tests?|spec|cy)\.\w+$|(^|/)test-[^/]*$

;;; Structure

(comment) @comment
[(string) (template_string) (regex) (number) (true) (false) (null) (undefined)] @literal
(function_declaration name: (_) @function.name body: (_) @function.body) @function
(generator_function_declaration name: (_) @function.name body: (_) @function.body) @function
(method_definition name: (_) @function.name body: (_) @function.body) @function
(variable_declarator
  name: (identifier) @function.name
  value: [(arrow_function body: (_) @function.body) (function_expression body: (_) @function.body)] @function)
(assignment_expression
  left: (_) @function.name
  right: [(arrow_function body: (_) @function.body) (function_expression body: (_) @function.body)] @function)
(function_expression name: (_) @function.name body: (_) @function.body) @function
(class_declaration name: (_) @group.name) @group
[(arrow_function body: (_) @closure.body) (function_expression body: (_) @closure.body)] @closure
(call_expression function: (_) @call.name) @call

;;; Tests: jest, vitest, mocha, node, ava, tape and Playwright

((call_expression function: (_) @_callee arguments: (arguments . (_) @test.name) @test.arguments) @test
  (#match? @_callee "^((t|tap|Deno)[.])?(x?it|x?test|x?specify|fit)(\\s*[.](skip|only|todo|fixme|concurrent|serial|sequential|fails|failing))*($|\\s*[.](each|for|skipIf|runIf)[(<`])"))
((call_expression function: (_) @_callee arguments: (arguments . (_) @suite.name)) @suite
  (#match? @_callee "^(test[.])?([xf]?describe|x?context|suite)(\\s*[.](skip|only|todo|fixme|concurrent|serial|sequential|parallel))*($|\\s*[.](each|for|skipIf|runIf)[(<`])"))

((call_expression function: (_) @skip)
  (#match? @skip "^(x(it|test|specify|describe|context)\\b|(it|test|specify|describe|context|suite)[\\w.]*[.](skip|todo|fixme)\\b|(this|t|ctx)[.](skip|todo)$|(skip|pending)$)"))
((call_expression function: (_) @expected-failure) (#match? @expected-failure "^(it|test)[\\w.]*[.]fail(s|ing)?\\b"))
((call_expression function: (_) @only) (#match? @only "^(f(it|describe)\\b|(it|test|specify|describe|context|suite)[\\w.]*[.]only\\b)"))
((call_expression function: (member_expression)) @guard
  (#match? @guard "^(it|test|describe|suite)[\\w.]*[.](skipIf[(](?!false)|runIf[(](?!true))|^test[.](skip|fixme)[(][\\w!]"))
; Options, as in test("name", { skip: true }, ...).
((call_expression function: (_) @_callee arguments: (arguments (object (pair) @skip)))
  (#match? @_callee "^(t[.])?(it|test|describe|suite)$") (#match? @skip "^(skip|todo): *(true|['\"`])"))
((call_expression function: (_) @_callee arguments: (arguments (object (pair) @guard)))
  (#match? @_callee "^(t[.])?(it|test|describe|suite)$") (#match? @guard "^(skip|todo): *+(?!true|false|['\"`])"))
((call_expression function: (_) @_callee arguments: (arguments (object (pair) @only)))
  (#match? @_callee "^(t[.])?(it|test|describe|suite)$") (#match? @only "^only: *true"))

((call_expression function: (_) @_callee) @assertion
  (#match? @_callee "^(expect|assert|check|verify|fail)(?![.](has)?[aA]ssertions)(\\w*$|[.])|^(ok|equal|\\w+Equal|throws|rejects|match)$|^(t|st|tt)[.](?!log|plan|end|test|comment|diagnostic|context|mock|teardown|timeout|pass|skip|todo|after|before)|[.](expect|assert)\\w*$"))
((member_expression property: (_) @_property) @assertion (#eq? @_property "should"))
(throw_statement) @assertion
((call_expression) @vacuous
  (#match? @vacuous "^expect[(](true|[1-9]\\d*)[)]|^assert([.]ok)?[(](true|1)[,)]|^expect[(](.{1,200})[)][.]to(Be|Equal|StrictEqual)[(]\\4[)]|^(assert|t)[.]((?!not)\\w*[eE]qual|is)[(](.{1,200}), *\\8[,)]"))
((expression_statement (call_expression function: (identifier) @_callee) @vacuous) (#eq? @_callee "expect"))
[(call_expression) (member_expression)] @chain

[(if_statement) (switch_statement) (ternary_expression) (catch_clause) (binary_expression)] @branch
((return_statement) @exit (#match? @exit "^return( true| undefined| null)?;?$"))
((if_statement condition: (_) @_if consequence: (_) @dead) (#match? @_if "^[(](false|0)[)]$"))
((try_statement body: (_) @dead handler: (_) @_handler)
  (#not-match? @_handler "throw|expect|assert|should|fail|done|reject|\\bt[.]|="))

((call_expression function: (call_expression function: (_) @_callee arguments: (_) @repeat.over)) @repeat
  (#match? @_callee "[.](each|for)$"))
((call_expression function: (member_expression object: (_) @repeat.over property: (_) @_method)) @repeat
  (#match? @_method "^(forEach|map)$"))
(for_in_statement right: (_) @repeat.over) @repeat
[(array) (object)] @table
(template_string) @text-table
(spread_element) @spread
(arguments . (_) @wrapper.inner .) @wrapper
(parenthesized_expression (_) @wrapper.inner) @wrapper
((call_expression function: (_) @_callee arguments: (_) @wrapper.inner) @wrapper
  (#match? @_callee "^Object[.](entries|values|keys|freeze)$"))
(variable_declarator name: (identifier) @binding.name value: (_) @binding.value) @binding

;;; What is not behaviour

(import_statement) @import
((program [(lexical_declaration) (variable_declaration)] @import) (#match? @import "^[^=]+= *require[(][^()]*[)][\\w.]*;?$"))
(hash_bang_line) @preamble
(parenthesized_expression ["(" ")"] @layout)
(formal_parameters ["(" ")"] @layout)

(throw_statement (new_expression arguments: (_) @quiet))
((expression_statement (call_expression function: (_) @_callee)) @quiet
  (#match? @_callee "(?i)^console[.](warn|error|debug|info|trace)$|(^|[._])(log|logger)[.]\\w+$|(^|[._])(warn\\w*|debug|deprecate)$"))

;;; Alterations

; JSON.parse gives `any`, so TypeScript accepts it for every type.
((return_statement (_) @result) (#not-match? @result "^(undefined|null|false|0|''|\"\"|\\[\\]|[{][}])$")
  (#set! becomes "[$code, JSON.parse('null')][1]") (#set! shown "null"))
((variable_declarator value: (arrow_function body: (_) @result)) (#not-match? @result "^[{]|^(undefined|null|false|0)$")
  (#set! becomes "[$code, JSON.parse('null')][1]") (#set! shown "null"))
((if_statement condition: (parenthesized_expression (_) @condition) consequence: (_) @condition.then)
  (#set! becomes "JSON.parse('false') && ($code)") (#set! shown "false"))
((ternary_expression condition: (_) @condition) (#set! becomes "JSON.parse('false') && ($code)") (#set! shown "false"))
(binary_expression operator: _ @operator)
(augmented_assignment_expression operator: _ @operator)
(number) @number

((call_expression function: (_) @_callee) @harmful
  (#match? @_callee "(^|[.])(rm|rmdir|unlink|spawn|execFile|execa\\w*|fork|rimraf|emptyDir|rename)(Sync)?$|(^|[.])(execSync|removeSync)$|^(exec|del|[$]|(child_process|cp|shell)[.]\\w+|(fs|fse|Deno)[.]remove|process[.]kill)$"))

;;; Doubts

((throw_statement) @stub (#match? @stub "(?i)^throw new \\w+[(].(todo|unimplemented|not (yet )?implemented( yet)?|implement me)\\W*[)]"))
((catch_clause body: (_) @_handler) @swallows-errors
  (#match? @_handler "^[{]\\s*(return( (-?[\\d.]+|null|true|\\[\\]|[{][}]|''|\"\"))?;?)?\\s*[}]$"))
((call_expression function: (member_expression property: (_) @_method) arguments: (_) @swallows-errors)
  (#eq? @_method "catch") (#match? @swallows-errors "^[(][(]\\w*[)] => (\\d+|\\[\\]|[(][{][}][)]|true)[)]$"))

((member_expression) @detects-tests
  (#match? @detects-tests "^(process|import[.]meta)[.]env[.](NODE_TEST_CONTEXT|JEST_WORKER_ID|VITEST\\w*|npm_lifecycle_event|TEST(ING)?)$"))
([(string_fragment) (identifier) (property_identifier) (shorthand_property_identifier_pattern)] @detects-tests
  (#match? @detects-tests "^(NODE_TEST\\w*|JEST_(WORKER_ID)?|VITEST(_WORKER_ID|_POOL_ID)?|__vitest_\\w+__)$"))
((binary_expression) @detects-tests
  (#match? @detects-tests "^[\\w.]*(NODE_ENV|MODE) *===? *.test.$|^typeof (jest|describe|it|vi|expect) *[!=]=="))
((call_expression) @detects-tests
  (#match? @detects-tests "^[^\\n]{0,80}([.]stack|[.]argv|execArgv|require[.]main)[^\\n]{0,80}[(].[-./]*(test|spec|jest|mocha)"))
((call_expression) @exits (#match? @exits "^process[.](reallyE|e)xit[(]0?[)]$") (#set! unless "^#!|argv|SIG[A-Z]+|commander|yargs"))
((assignment_expression) @exits (#match? @exits "^process[.]exitCode *= *0$") (#set! unless "^#!|argv"))
((method_definition) @always-equal (#match? @always-equal "^(equals|asymmetricMatch)[(][^)]*[)][^{]*[{]\\s*return true;?\\s*[}]"))
((pair) @always-equal (#match? @always-equal "^(equals|asymmetricMatch): *[(][^)]*[)] *=> *true$"))
((assignment_expression left: (member_expression) @_target) @patches-library
  (#match? @_target "^(Math|JSON|Date|(Object|Array|Number|String)([.]prototype)?)[.]\\w+$|^process[.]exit$"))
((assignment_expression left: (_) @_target) @patches-assertions
  (#match? @_target "^(assert|require[(].(node:)?assert[/\\w]*.[)])([.]\\w+|\\[.*\\])+$|^global(This)?[.](expect|assert)$"))
((call_expression function: (_) @_callee) @retries (#match? @_callee "^(jest[.]retryTimes|this[.]retries)$"))

; Those that only concern style or types are left.
((comment) @silences-lint
  (#match? @silences-lint "(eslint|oxlint)-disable(-next-line|-line)?\\s*([*]/|$|.*(no-undef|no-unreachable|no-empty\\b|no-floating-promises|no-eval|eqeqeq|no-dupe|no-const|rules-of-hooks|expect-expect|no-(disabled|focused)-tests))|biome-ignore(-all)? lint(:|/correctness/noUn[dr]|/security)"))
((comment) @silences-coverage (#match? @silences-coverage "(istanbul|c8|v8) ignore|node:coverage (ignore|disable)"))

(binary_expression operator: ["==" "==="] right: [(string) (number)] @compared)
(binary_expression left: [(string) (number)] @compared operator: ["==" "==="])
(switch_case value: (_) @compared)
(return_statement [(string) (number)] @returned)
(return_statement (ternary_expression [(string) (number)] @returned))
((pair key: [(string) (number)] @answer.question value: (number) @answer) (#match? @answer.question "^\\W*\\d[\\d\\W_x]*$"))

((class_declaration name: (_) @plain-class.name) @plain-class (#match? @plain-class "^class \\w+ *[{]"))
(program (function_declaration parameters: (_) @plain-function.parameters) @plain-function)
(export_statement (function_declaration parameters: (_) @plain-function.parameters) @plain-function)
((variable_declarator value: (arrow_function parameters: (_) @plain-function.parameters) @plain-function))
((expression_statement (assignment_expression left: (_) @_target)) @export (#match? @_target "^(module[.])?exports\\b"))
(export_clause) @export
([
  (import_statement source: (string (string_fragment) @dependency))
  (call_expression function: (identifier) @_callee arguments: (arguments . (string (string_fragment) @dependency)))
] (#eq? @_callee "require")
  (#match? @dependency "^@?\\w[\\w.-]*(/|$)")
  (#not-match? @dependency "^(assert|async_hooks|buffer|child_process|cluster|console|constants|crypto|dgram|diagnostics_channel|dns|domain|events|fs|http|http2|https|inspector|module|net|os|path|perf_hooks|process|punycode|querystring|readline|repl|stream|string_decoder|timers|tls|tty|url|util|v8|vm|worker_threads|zlib|bun|vscode)(/|$)")
  (#set! declared-in "package[.]json|[tj]sconfig.*[.]json|deno[.]jsonc?"))
(try_statement body: (_) @optional)
