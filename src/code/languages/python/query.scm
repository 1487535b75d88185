(function_definition name: (_) @name) @function
(class_definition name: (_) @name) @type
(assignment left: (identifier) @name) @constant
(type_alias_statement . (type [(identifier) @name (generic_type (identifier) @name)])) @type
((function_definition
   name: (_) @_method
   body: (block (expression_statement (assignment left: (attribute object: (_) @_object attribute: (_) @name)) @member)))
 (#any-of? @_method "__init__" "__post_init__")
 (#eq? @_object "self"))

[(for_statement) (while_statement) (with_statement)] @local
((if_statement condition: (comparison_operator . (identifier) @_left)) @local (#eq? @_left "__name__"))

((function_definition name: (_) @test.name) (#match? @test.name "^test"))
((decorator) @test.helper (#match? @test.helper "(?-u)^@(\\w+[.])*fixture\\b"))
((decorator) @skip (#match? @skip "(?-u)^@(\\w+[.])*(skip|xfail|expectedFailure)"))
((assignment left: (_) @_left right: (_) @skip) (#eq? @_left "pytestmark") (#match? @skip "mark[.](skip|xfail)"))
((call function: (_) @skip)
 (#any-of? @skip "pytest.skip" "pytest.xfail" "self.skipTest" "unittest.SkipTest" "SkipTest"))

((import_statement name: [(dotted_name) @from @binding (aliased_import name: (_) @from) @binding]) @import
 (#set! alone "import ITEM"))
((import_from_statement module_name: (_) @from name: (_) @item) @import (#set! alone "from FROM import ITEM"))
(import_from_statement module_name: (_) @from (wildcard_import) @wildcard) @import
(import_from_statement module_name: (_) @from) @import @passed
((call function: (_) @_callee arguments: (argument_list . (string) @from)) @import
 (#any-of? @_callee "importlib.import_module" "import_module" "__import__"))
(future_import_statement) @preamble
