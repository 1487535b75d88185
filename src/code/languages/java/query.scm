(class_declaration name: (_) @name) @type
(interface_declaration name: (_) @name) @type
(enum_declaration name: (_) @name) @type
(record_declaration name: (_) @name) @type
(annotation_type_declaration name: (_) @name) @type
(method_declaration name: (_) @name) @method
(constructor_declaration name: (_) @name) @method
(annotation_type_element_declaration name: (_) @name) @method
(variable_declarator name: (_) @name) @field
(enum_constant name: (_) @name) @field
(record_declaration parameters: (formal_parameters (formal_parameter name: (_) @name) @field))

[(block) (object_creation_expression)] @local
(enum_constant body: (_) @local)

([(marker_annotation name: (_) @test.mark) (annotation name: (_) @test.mark)]
 (#match? @test.mark "(^|[.])(Test|ParameterizedTest|RepeatedTest|TestFactory|TestTemplate)$"))
((method_declaration (modifiers "public") type: (void_type) name: (_) @test.name parameters: (_) @_parameters)
 (#match? @test.name "^test")
 (#eq? @_parameters "()"))
([(marker_annotation name: (_) @skip) (annotation name: (_) @skip)] (#match? @skip "(^|[.])(Disabled[A-Za-z]*|Ignore)$"))

((import_declaration (scoped_identifier name: (_) @item) @from .) @import (#set! alone "STATEMENT"))
(import_declaration [(identifier) (scoped_identifier)] @from (asterisk) @all) @import
(package_declaration [(identifier) (scoped_identifier)] @namespace) @preamble
