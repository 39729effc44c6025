(function_declaration name: (_) @name body: (_)? @body) @function
(test_declaration "test" @prefix [(string) (identifier)] @name (block) @body) @function @title
(test_declaration "test" @name . (block) @body) @function @title

(variable_declaration
  . (identifier) @name
  [(struct_declaration) (enum_declaration) (union_declaration) (opaque_declaration)
   (error_set_declaration)]) @class

(variable_declaration . (identifier) @name) @constant
(enum_declaration (container_field name: (_) @name) @constant)

((variable_declaration) @import (#match? @import "^[^=]*=\\s*@(import|This)\\("))
; `const Allocator = std.mem.Allocator;`
(source_file
  (variable_declaration . (identifier) @_alias (field_expression member: (_) @_member) .) @import
  (#eq? @_alias @_member))

(call_expression
  function: [(identifier) @callee (field_expression object: (_) @receiver member: (_) @callee)]) @call
(builtin_function (builtin_identifier) @callee) @call
(struct_initializer . (identifier) @new) @call

(parameter name: (_) @variable type: (_) @type)
(container_field name: (_) @variable type: (_) @type)
(variable_declaration . (identifier) @variable type: (_) @type)

(comment) @comment
