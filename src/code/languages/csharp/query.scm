(class_declaration name: (_) @name) @type
(interface_declaration name: (_) @name) @type
(struct_declaration name: (_) @name) @type
(record_declaration name: (_) @name) @type
(enum_declaration name: (_) @name) @type
(delegate_declaration name: (_) @name) @type
(method_declaration name: (_) @name) @method
(constructor_declaration name: (_) @name) @method
(property_declaration name: (_) @name) @field
(variable_declarator name: (_) @name) @field
(enum_member_declaration name: (_) @name) @field
(record_declaration (parameter_list (parameter name: (_) @name) @field))
[(block) (arrow_expression_clause) (global_statement)] @local

((attribute name: (_) @test.mark) (#match? @test.mark "(^|[.])([A-Za-z]*Fact|[A-Za-z]*Theory|Test|TestCase|TestMethod)$"))
((attribute name: (_) @skip) (#any-of? @skip "Ignore" "Explicit"))
((attribute_argument) @skip (#match? @skip "(?-u)^Skip\\s*="))

(namespace_declaration name: (_) @namespace)
(file_scoped_namespace_declaration name: (_) @namespace)
(using_directive !name [(identifier) (qualified_name)] @from @wildcard) @import
((using_directive name: (_) @binding [(identifier) (qualified_name)] @from) @import (#set! alone "STATEMENT"))
