; FORD's docs follow the first line.
(subroutine (subroutine_statement name: (_) @name) . (comment) @doc @body (#match? @doc "^!!")) @function
(function (function_statement name: (_) @name) . (comment) @doc @body (#match? @doc "^!!")) @function
(subroutine (subroutine_statement name: (_) @name) . (_) @body) @function
(function (function_statement name: (_) @name) . (_) @body) @function
(module_procedure (module_procedure_statement name: (_) @name) . (_) @body) @function
(program (program_statement (name) @name) . (_) @body) @function

(derived_type_definition (derived_type_statement (type_name) @name)) @class
(interface (interface_statement (name) @name)) @class
(module (module_statement (name) @name)) @class
(submodule (submodule_statement (name) @name)) @container

(module (variable_declaration declarator: (init_declarator left: [(identifier) @name (_ . (identifier) @name)])) @constant)

(use_statement) @import

(subroutine_call
  subroutine: [(identifier) @callee (derived_type_member_expression . (_) @receiver (type_member) @callee)]) @call
(call_expression . (identifier) @callee) @call

(comment) @comment
