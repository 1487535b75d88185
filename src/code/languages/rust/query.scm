(function_item name: (_) @name) @function
(function_signature_item name: (_) @name) @function
(macro_definition name: (_) @name) @function
(struct_item name: (_) @name) @type
(enum_item name: (_) @name) @type
(union_item name: (_) @name) @type
(trait_item name: (_) @name) @type
(type_item name: (_) @name) @type
(associated_type name: (_) @name) @type
(impl_item trait: (_) @trait type: (_) @name) @extension
(impl_item !trait type: (_) @name) @extension
(field_declaration name: (_) @name) @field
(enum_variant name: (_) @name) @field
(const_item name: (_) @name) @constant
(static_item name: (_) @name) @constant
(mod_item name: (_) @name) @module

(block) @local

((attribute_item) @test.mark (#match? @test.mark "(?-u)^#\\[(\\w+::)*(test|rstest|test_case|\\w+_test)\\b"))
((attribute_item) @skip (#match? @skip "(?s-u)^#\\[(ignore\\b|cfg_attr\\(.*,\\s*ignore\\b|cfg\\((any\\(\\)|false|FALSE)\\))"))

(use_declaration argument: (_) @use) @import
(mod_item name: (_) @from !body) @import
((use_declaration (visibility_modifier) argument: (_) @wildcard) (#match? @wildcard "[*]"))
