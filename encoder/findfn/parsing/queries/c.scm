; Shared by C and C++.
(function_definition declarator: (_) @declarator body: (_) @body) @function

(struct_specifier name: (_) @name body: (_)) @class
(union_specifier name: (_) @name body: (_)) @class

(call_expression function: (identifier) @callee) @call
(call_expression function: (field_expression argument: (_) @receiver field: (_) @callee)) @call

(parameter_declaration type: (_) @type declarator: (_) @variable)
(field_declaration type: (_) @type declarator: (_) @variable)
(declaration type: (_) @type declarator: (_) @variable)

(comment) @comment
