; grammar: tree_sitter_typescript.language_typescript .ts .mts .cts
; grammar: tree_sitter_typescript.language_tsx .tsx
; frameworks: those of JavaScript
; test-files: (^|[/._-])(tests?|spec|cy|test-d)\.\w+$|(^|/)test-[^/]*$
; includes: javascript

;;; Classes

(abstract_class_declaration name: (_) @group.name) @group
(public_field_definition name: (_) @function.name value: (arrow_function body: (_) @function.body) @function)

;;; Typed tables

[(as_expression . (_) @wrapper.inner) (satisfies_expression . (_) @wrapper.inner)] @wrapper

;;; Types

[
  (type_annotation) (type_predicate_annotation) (asserts_annotation) (type_parameters) (type_arguments)
  (interface_declaration) (type_alias_declaration) (ambient_declaration) (function_signature) (method_signature)
  (abstract_method_signature) (implements_clause) (accessibility_modifier) (override_modifier) "readonly"
] @annotation
(export_statement [(interface_declaration) (type_alias_declaration) (function_signature) "type"]) @annotation
(as_expression "as" @annotation . _ @annotation)
(satisfies_expression "satisfies" @annotation . (_) @annotation)
(non_null_expression "!" @annotation)
(optional_parameter "?" @annotation)
