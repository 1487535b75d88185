(function_declaration name: (_) @name) @function
(generator_function_declaration name: (_) @name) @function
(class_declaration name: (_) @name) @type
(method_definition name: (_) @name) @method
(variable_declarator name: (identifier) @name) @constant
(pair key: [(property_identifier) (string)] @name) @field
(shorthand_property_identifier) @name @field
(export_statement "default" @name value: [(object) (call_expression) (arrow_function) (function_expression) (class)]) @constant

((assignment_expression left: (member_expression object: (_) @_object property: (_) @name)) @constant
 (#any-of? @_object "exports" "module.exports"))
((assignment_expression left: (member_expression property: (_) @name) @_left) @constant
 (#eq? @_left "module.exports"))
((assignment_expression
   left: (member_expression object: (member_expression object: (identifier) @owner property: (_) @_via) property: (_) @name)) @method
 (#eq? @_via "prototype"))

[(arrow_function) (function_expression) (generator_function) (array) (decorator) (class_heritage) (class_static_block)
 (for_statement) (for_in_statement) (while_statement) (if_statement) (switch_statement) (try_statement)] @local
((variable_declarator value: (call_expression function: (identifier) @_callee)) @local (#eq? @_callee "require"))

((call_expression
   function: (_) @_callee
   arguments: (arguments . [(string) (template_string) (identifier) (member_expression) (binary_expression)] @name . (_))) @suite
 (#match? @_callee "(?s-u)^([xf]?describe|suite|x?context|test[.]describe)(\\s*[.](skip|only|todo|concurrent|sequential|serial|parallel|shuffle|fixme))*(\\s*[.](each|for|skipIf|runIf)\\b.*)?$"))
((call_expression
   function: (_) @_callee
   arguments: (arguments . [(string) (template_string) (identifier) (member_expression) (binary_expression)] @name . (_))) @test
 (#match? @_callee "(?s-u)^([xf]?it|x?test|specify)(\\s*[.](skip|only|todo|concurrent|sequential|serial|failing|fails|fixme))*(\\s*[.](each|for|skipIf|runIf)\\b.*)?$"))
((call_expression function: (_) @_callee arguments: (arguments . (string) @name .)) @test
 (#any-of? @_callee "it.todo" "test.todo" "it.skip" "test.skip"))
((call_expression function: (_) @skip)
 (#match? @skip "(?-u)^(x(it|test|describe|context)\\b|(it|test|describe|suite|context)(\\s*[.]\\w+)*\\s*[.](skip|skipIf|runIf|todo|fixme)\\b|(this|ctx|t)[.]skip$)"))
((call_expression function: (_) @focus arguments: (arguments (_) . [(arrow_function) (function_expression)]))
 (#match? @focus "(?-u)^(f(it|describe)\\b|(it|test|describe|suite|context)(\\s*[.]\\w+)*\\s*[.]only\\b)"))

(export_specifier name: (_) @export)
(export_specifier alias: (_) @export)
(export_statement value: (identifier) @export)
(export_statement "default" @export)
(export_statement (lexical_declaration (variable_declarator
  name: (object_pattern [(shorthand_property_identifier_pattern) @export (pair_pattern value: (identifier) @export)]))))
((assignment_expression left: (_) @_left right: [(identifier) @export (object (shorthand_property_identifier) @export)])
 (#any-of? @_left "module.exports" "exports"))

(import_statement source: (_) @from) @import
((import_statement (import_clause (named_imports (import_specifier) @item)) source: (_) @from) @import
 (#set! alone "import { ITEM } from FROM;"))
((import_statement (import_clause [(identifier) @item @default (namespace_import) @binding]) source: (_) @from) @import
 (#set! alone "import ITEM from FROM;"))
(export_statement source: (_) @from) @import @passed
(export_statement "*" @wildcard source: (_) @from) @import
(export_statement (namespace_export) @binding source: (_) @from) @import
(export_statement (export_clause (export_specifier) @item) source: (_) @from) @import
((call_expression function: [(import) (identifier)] @_callee arguments: (arguments [(string) (template_string)] @from)) @import
 (#any-of? @_callee "import" "require"))
((variable_declarator
   name: (object_pattern [(shorthand_property_identifier_pattern) (pair_pattern)] @item)
   value: (call_expression function: (identifier) @_callee arguments: (arguments . (string) @from))) @import
 (#eq? @_callee "require")
 (#set! alone "const { ITEM } = require(FROM);"))
((variable_declarator
   name: (identifier) @binding
   value: (call_expression function: (identifier) @_callee arguments: (arguments . (string) @from))) @import
 (#eq? @_callee "require")
 (#set! alone "const ITEM = require(FROM);"))
