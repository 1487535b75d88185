(class_declaration name: (_) @name) @type
(interface_declaration name: (_) @name) @type
(trait_declaration name: (_) @name) @type
(enum_declaration name: (_) @name) @type
(function_definition name: (_) @name) @function
(method_declaration name: (_) @name) @method
(property_element name: (variable_name (name) @name)) @field
(property_promotion_parameter name: (variable_name (name) @name)) @member
(const_element . (name) @name) @constant
(enum_case name: (_) @name) @field
[(anonymous_function) (arrow_function) (anonymous_class)] @local

((function_call_expression function: (name) @_callee arguments: (arguments . (argument [(string) (encapsed_string)] @name) . (_))) @suite
  (#eq? @_callee "describe"))
((function_call_expression function: (name) @_callee arguments: (arguments . (argument [(string) (encapsed_string)] @name) . (_))) @test
  (#any-of? @_callee "it" "test"))
((method_declaration name: (_) @test.name) (#match? @test.name "^test"))
((attribute . (name) @test.mark) (#eq? @test.mark "Test"))
((comment) @test.mark (#match? @test.mark "(?-u)@test\\b"))
((member_call_expression name: (_) @skip) (#any-of? @skip "markTestSkipped" "markTestIncomplete"))

(namespace_definition name: (_) @namespace) @preamble
((namespace_use_declaration (namespace_use_clause . [(name) (qualified_name)] @from) @binding) @import (#set! alone "use ITEM;"))
(namespace_use_declaration (namespace_name) @prefix (namespace_use_group (namespace_use_clause . [(name) (qualified_name)] @from) @binding)) @import
