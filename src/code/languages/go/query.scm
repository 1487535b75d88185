(function_declaration name: (_) @name) @function
(method_declaration receiver: (parameter_list (parameter_declaration type: (_) @owner)) name: (_) @name) @method
(type_spec name: (_) @name) @type
(type_alias name: (_) @name) @type
(field_declaration (field_identifier) @name) @field
(method_elem name: (_) @name) @method
(const_spec (identifier) @name) @constant
(var_spec (identifier) @name) @constant

[(func_literal) (composite_literal) (parameter_list)] @local

((function_declaration name: (_) @test.name)
 (#match? @test.name "^(Test|Fuzz)($|[^a-z])")
 (#not-eq? @test.name "TestMain"))
((method_declaration name: (_) @test.name) (#match? @test.name "^Test[^a-z]"))
((call_expression function: (selector_expression operand: (_) @_on field: (_) @skip))
 (#any-of? @skip "Skip" "Skipf" "SkipNow")
 (#match? @_on "^(t|tb|tt|f)$|[.]T[(][)]$"))
((comment) @skip (#eq? @skip "//go:build ignore"))

((import_spec path: (_) @from) @import @binding (#set! alone "import ITEM"))
(package_clause) @preamble
