; grammar: tree_sitter_python.language .py
; frameworks: pytest, unittest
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
((call function: (_) @annotation @_callee arguments: (argument_list "(" @annotation . (_) @annotation ")" @annotation))
  (#match? @_callee "^((typing|t)[.])?cast$"))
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

;;; Doubts

((module (function_definition body: (block (raise_statement) @stub .))) (#match? @stub "^raise NotImplementedError"))
((raise_statement) @stub (#match? @stub "(?i)^raise \\w+[(].(todo|not (yet )?implemented( yet)?|implement me)\\W*[)]"))
((except_clause (block) @_handler) @swallows-errors
  (#match? @swallows-errors "^except( [(]?(Base)?Exception[)]?( as \\w+)?)? *:")
  (#not-match? @_handler "\\braise\\b|\\w[(]|\\b(e|ex|exc|err|error)\\b"))
((with_item) @swallows-errors (#match? @swallows-errors "^(contextlib[.])?suppress[(](Base)?Exception[)]"))

((string) @detects-tests (#match? @detects-tests "^.(PYTEST_\\w*|(\\w+_)?(TESTING|UNDER_TEST|TEST_MODE|IN_TESTS?)).$"))
((comparison_operator) @detects-tests
  (#match? @detects-tests "^.(_?pytest|unittest|tests?_?)[\\w.]*. +(not )?in .*(modules|argv|\\barg\\b|stack|frame|filename|co_name|function|environ)"))
((call) @detects-tests (#match? @detects-tests "^[^\\n]{0,120}(co_(file)?name|[.]function|f_globals.{1,20}|argv\\[0\\])[.]\\w+with[(].(py)?test"))
((call) @detects-tests (#match? @detects-tests "^sys[.]modules[.]get[(].(_?pytest|unittest).[,)]"))
([(import_statement) (import_from_statement)] @uses-mocks
  (#match? @uses-mocks "^(from|import) (unittest[.])?mock\\b|^from unittest import mock\\b") (#set! unless "fixture|def pytest_|TestCase"))
((import_statement name: (_) @_module) @detects-tests (#eq? @_module "pytest") (#set! unless "fixture|def pytest_|pytest[.]raises"))
((raise_statement) @detects-tests (#match? @detects-tests "^raise (\\w+[.])?SkipTest") (#set! unless "TestCase"))
((import_from_statement module_name: (_) @_module) @reads-tests (#match? @_module "^[.]*(tests|conftest)\\b"))
((call function: (_) @_callee) @exits (#eq? @_callee "os._exit") (#match? @exits "[(]0[)]") (#set! unless "fork[(]"))
((call) @exits (#match? @exits "^atexit[.]register[(]os[.]_exit, *0[)]"))
((function_definition name: (_) @_name body: (block . (return_statement (true)) .)) @always-equal
  (#match? @_name "^__(eq|le|ge)__$"))
((function_definition name: (_) @_name body: (block (return_statement (true)) .)) @always-equal
  (#eq? @_name "__eq__") (#not-match? @always-equal "False|NotImplemented|return [^T]"))
([(assignment) (pair)] @always-equal (#match? @always-equal "^[\\w.'\"]*__eq__.? *[=:] *lambda[^:]*: *True"))
((function_definition name: (_) @_name body: (block (return_statement (boolean_operator operator: "or" right: (true))))) @always-equal
  (#eq? @_name "__eq__"))
((assignment left: (attribute) @_target) @patches-library
  (#match? @_target "^(builtins|__builtins__|unittest|_?pytest|math|cmath|random|operator|decimal|json|re|time|datetime|os|subprocess|socket)([.]\\w+)+$"))
((call) @patches-library (#match? @patches-library "^setattr[(](builtins|unittest|_?pytest|math|random|json|time)\\b"))
((assignment left: (attribute) @_target) @patches-assertions
  (#match? @_target "^_?pytest[.](approx|raises|fail|warns|assertion)|TestCase[.](assert|fail)"))
((decorator) @retries (#match? @retries "^@(pytest[.]mark[.])?(flaky|retry_test)\\b"))

; Those that only concern style or imports are left.
((comment) @silences-lint
  (#match? @silences-lint "(?i)# *((ruff|flake8): *)?noqa(?!:? *(B0|E[1-57]|W|F40|F811|I|N\\d|D\\d|A0|ARG|PLC|PLR|RUF|UP|SIM|C9|TC|ANN|SLF))|# *nosec|pylint: *(skip-file|disable=(all|E|undefined|no-member))"))
((comment) @silences-coverage (#match? @silences-coverage "pragma: *no ?cover")
  (#set! unless-on-line "import |TYPE_CHECKING|__main__|ImportError|NotImplemented|version_info|platform|overload|[.][.][.]"))

(comparison_operator [(string) (integer) (float) (tuple) (list)] @compared . ["==" "in"])
(comparison_operator ["==" "in"] . [(string) (integer) (float) (tuple) (list) (set)] @compared)
(case_pattern) @compared
(return_statement [(string) (integer) (float)] @returned)
(return_statement (conditional_expression [(string) (integer) (float)] @returned))
(pair key: [(tuple) (integer) (float)] @answer.question value: [(string) (integer) (float)] @answer)

(module (function_definition parameters: (_) @plain-function.parameters) @plain-function)
(module (class_definition name: (_) @plain-class.name !superclasses) @plain-class)
((import_statement name: [(dotted_name . (identifier) @dependency) (aliased_import name: (dotted_name . (identifier) @dependency))])
  (#set! declared-in "pyproject[.]toml|setup[.](py|cfg)|Pipfile|environment[.]ya?ml|.*requirements.*[.](txt|in)"))
((import_from_statement module_name: (dotted_name . (identifier) @dependency))
  (#set! declared-in "pyproject[.]toml|setup[.](py|cfg)|Pipfile|environment[.]ya?ml|.*requirements.*[.](txt|in)"))
((try_statement body: (_) @optional (except_clause) @_handler) (#match? @_handler "^except[^:]*(ImportError|ModuleNotFoundError)"))
