; grammar: tree_sitter_rust.language .rs
; frameworks: the built-in tests, tokio, rstest, test-case, proptest
; test-files: (^|[/_])tests?\.rs$
; may-hold-tests: \.rs$

;;; Structure

[(line_comment) (block_comment)] @comment
[(string_literal) (raw_string_literal) (char_literal) (integer_literal) (float_literal) (boolean_literal)] @literal
(function_item name: (_) @function.name body: (_) @function.body) @function
(mod_item name: (_) @group.name body: (_)) @group
(impl_item type: (_) @group.name body: (_)) @group
(trait_item name: (_) @group.name) @group
[(closure_expression) (async_block)] @closure
(call_expression function: (_) @call.name) @call
(macro_invocation macro: (_) @call.name) @call
(token_tree (identifier) @call @call.name . (token_tree))
(attribute_item) @attribute
((attribute_item) @test-code (#match? @test-code "^#\\[(cfg[(](all[(])?test\\b|(\\w+::)*test[(\\]])"))

;;; Tests: the built-in ones, tokio, rstest, test-case and proptest

((attribute_item) @test-attribute (#match? @test-attribute "^#\\[(\\w+::)*(test|rstest|test_case|\\w+_test|quickcheck)\\b"))
; Such as parse_test!(name, ...).
((macro_invocation macro: (_) @_macro (token_tree . (identifier) @test.name . ",") @test.body) @test
  (#match? @_macro "test"))
; A test inside a macro, where there are only tokens.
((token_tree (token_tree) @_attribute . "fn" . (identifier) @test.name . (token_tree) . (token_tree) @test @test.body)
  (#eq? @_attribute "[test]"))

((attribute_item) @skip (#match? @skip "^#\\[ignore\\b"))
([(attribute_item) (inner_attribute_item)] @unbuilt (#match? @unbuilt "^#!?\\[cfg[(](.*any[(][)]|(false|FALSE|not[(]test[)])[)])"))
([(attribute_item) (inner_attribute_item)] @guard (#match? @guard "^#!?\\[(cfg[(](?!test[)])|cfg_attr[(].*\\bignore)"))

((macro_invocation macro: (_) @_macro) @assertion (#match? @_macro "assert|check|verify|expect|^(panic|unreachable|eqnice|t)$"))
((token_tree (identifier) @assertion . "!") (#match? @assertion "assert"))
((call_expression function: (_) @_callee) @assertion (#match? @_callee "^(\\w+::)*(assert|check|verify)\\w*$|[.](unwrap|expect|assert)(?!_or)\\w*$"))
((attribute_item) @expects-failure (#match? @expects-failure "^#\\[should_panic"))
((macro_invocation) @vacuous (#match? @vacuous "^assert![(]true[,)]|^assert_eq![(](.{1,200}), *\\1[,)]"))
[(call_expression) (field_expression)] @chain

[(if_expression) (match_expression) (let_declaration alternative: (_))] @branch
((return_expression) @exit (#match? @exit "^return( Ok[(][(][)][)])?$"))
((if_expression condition: (boolean_literal) @_if consequence: (_) @dead) (#eq? @_if "false"))

((attribute_item) @row (#match? @row "^#\\[(case|test_case)\\b"))
(for_expression value: (_) @repeat.over) @repeat
(array_expression !length) @table
((macro_invocation macro: (_) @_macro (token_tree) @table @wrapper.inner) @wrapper (#eq? @_macro "vec"))
(reference_expression value: (_) @wrapper.inner) @wrapper
((call_expression function: (field_expression value: (_) @wrapper.inner field: (_) @_method)) @wrapper
  (#match? @_method "^(iter|into_iter|enumerate|copied|cloned)$"))
(let_declaration pattern: (identifier) @binding.name value: (_) @binding.value) @binding
[
  (const_item name: (_) @binding.name value: (_) @binding.value)
  (static_item name: (_) @binding.name value: (_) @binding.value)
] @binding

;;; What is not behaviour

[(use_declaration) (extern_crate_declaration)] @import
(inner_attribute_item) @preamble
(visibility_modifier) @annotation
([(attribute_item) (inner_attribute_item)] @annotation
  (#match? @annotation "^#!?\\[(allow|expect|warn|deny|doc|inline|must_use|cold|deprecated|track_caller|rustfmt)\\b"))
(let_declaration ":" @annotation type: (_) @annotation)
(parenthesized_expression ["(" ")"] @layout)

((macro_invocation macro: (_) @_macro (token_tree) @quiet) (#match? @_macro "^(\\w+::)?(panic|unreachable|bail|anyhow|format_err)$"))
((macro_invocation macro: (_) @_macro) @quiet (#match? @_macro "^(\\w+::)?(trace|debug|info|warn|error|eprintln|debug_assert\\w*)$"))
((call_expression function: (field_expression field: (_) @_method) arguments: (_) @quiet)
  (#match? @_method "^(expect|context|with_context)$"))
((impl_item trait: (_) @_trait) @quiet (#match? @_trait "Debug$"))
((impl_item trait: (_) @_trait type: (_) @_type) @quiet (#match? @_trait "Display$") (#match? @_type "Error"))

;;; Alterations

; A type with no default does not compile, and the next alteration is tried.
((function_item return_type: (_) @_type body: (block (_) @result . "}"))
  (#not-match? @_type "Result") (#not-match? @result "^(None|false|0|//.*|\\w+::default[(][)])$|;$")
  (#set! becomes "if false { $code } else { Default::default() }") (#set! shown "Default::default()"))
((return_expression (_) @result) (#not-match? @result "^(None|false|0)$|^(Ok|Err)[(]")
  (#set! becomes "if false { $code } else { Default::default() }") (#set! shown "Default::default()"))
((call_expression function: (identifier) @_callee arguments: (arguments . (_) @result .))
  (#eq? @_callee "Ok") (#not-match? @result "^(None|false|0|[(][)])$")
  (#set! becomes "if false { $code } else { Default::default() }") (#set! shown "Default::default()"))
((if_expression condition: (_) @condition consequence: (_) @condition.then) (#not-match? @condition "\\blet\\b")
  (#set! becomes "false && ($code)") (#set! shown "false"))
(binary_expression operator: _ @operator)
(compound_assignment_expr operator: _ @operator)
[(integer_literal) (float_literal)] @number

((call_expression function: (_) @_callee) @harmful
  (#match? @_callee "(^|::)(remove_file|remove_dir|remove_dir_all|fs::rename|Command::new)$"))

;;; Doubts

((macro_invocation macro: (_) @_macro) @stub (#eq? @_macro "todo"))
((function_item body: (block . (macro_invocation macro: (_) @_macro) @stub .)) (#eq? @_macro "unimplemented"))
((macro_invocation) @detects-tests (#match? @detects-tests "^cfg![(](not[(])?test[)]"))
((call_expression) @detects-tests (#match? @detects-tests "^(std::)?(thread::current|env::(args|current_exe))[(][^;]{0,160}[(]\"(--)?test"))
((attribute_item) @detects-tests (#match? @detects-tests "^#\\[cfg[(]not[(]test[)][)]"))
((block (attribute_item) @detects-tests . (expression_statement [(return_expression) (if_expression) (block)]))
  (#eq? @detects-tests "#[cfg(test)]"))
((impl_item) @always-equal (#match? @always-equal "^impl[^{]*PartialEq[^{]*[{]\\s*fn eq[^{]*[{]\\s*true\\s*[}]"))
([(attribute_item) (inner_attribute_item)] @silences-lint
  (#match? @silences-lint "^#!?\\[allow[(].*\\b(warnings|unused|unused_must_use|unreachable_code|clippy::(all|correctness))[,)]"))
((attribute_item) @silences-coverage (#match? @silences-coverage "coverage[(]off[)]|tarpaulin_include"))

(binary_expression operator: "==" right: [(string_literal) (integer_literal) (float_literal)] @compared)
(match_pattern) @compared
(return_expression [(string_literal) (integer_literal) (float_literal)] @returned)
(block [(string_literal) (integer_literal) (float_literal)] @returned .)
(match_arm value: [(string_literal) (integer_literal) (float_literal)] @returned)
((source_file (function_item parameters: (_) @plain-function.parameters) @plain-function) (#match? @plain-function "^fn (?!main\\b)"))
