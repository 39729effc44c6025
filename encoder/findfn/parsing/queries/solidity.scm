(function_definition name: (_) @name body: (_)? @body) @function
(modifier_definition name: (_) @name body: (_)? @body) @function
(constructor_definition "constructor" @name body: (_) @body) @function
(fallback_receive_definition ["fallback" "receive"] @name body: (_)? @body) @function

(contract_declaration name: (_) @name) @class
(interface_declaration name: (_) @name) @class
(library_declaration name: (_) @name) @class
(struct_declaration name: (_) @name) @class
(enum_declaration name: (_) @name) @class
(event_definition name: (_) @name) @class
(error_declaration name: (_) @name) @class
(user_defined_type_definition name: (_) @name) @class

(constant_variable_declaration name: (_) @name) @constant
(state_variable_declaration "constant" name: (_) @name) @constant
(enum_value) @name @constant

[(pragma_directive) (import_directive)] @import

(call_expression
  function: (expression
    [(identifier) @callee (member_expression object: (_) @receiver property: (_) @callee)])) @call
(new_expression name: (_) @new) @call
(emit_statement name: (expression (identifier) @callee)) @call

(parameter type: (_) @type name: (_) @variable)
(state_variable_declaration type: (_) @type name: (_) @variable)

(comment) @comment
