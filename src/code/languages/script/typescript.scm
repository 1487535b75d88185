(function_signature name: (_) @name) @function
(abstract_class_declaration name: (_) @name) @type
(interface_declaration name: (_) @name) @type
(type_alias_declaration name: (_) @name) @type
(enum_declaration name: (_) @name) @type
(internal_module name: (_) @name) @module
(module name: (_) @name) @module
(method_signature name: (_) @name) @method
(abstract_method_signature name: (_) @name) @method
(public_field_definition name: (_) @name) @field
(property_signature name: (_) @name) @field
(enum_assignment name: (_) @name) @field
(enum_body [(property_identifier) (string)] @name @field)
(required_parameter [(accessibility_modifier) "readonly"] pattern: (identifier) @name) @member
(optional_parameter [(accessibility_modifier) "readonly"] pattern: (identifier) @name) @member

[(type_parameters) (function_type) (conditional_type) (call_signature) (construct_signature) (index_signature)] @local
(variable_declarator type: (_) @local)

(import_require_clause source: (_) @from) @import
