; Local functions are details of the function that holds them.
(let_binding
  pattern: [(value_name) (parenthesized_operator)] @name
  . (parameter)
  body: (_) @body) @function @outermost
(let_binding
  pattern: [(value_name) (parenthesized_operator)] @name
  body: [(fun_expression) (function_expression)] @body) @function @outermost
(method_definition (method_name) @name body: (_) @body) @function
(value_definition (attribute_id) @prefix (let_binding pattern: (string) @name body: (_) @body)) @function @title
((value_specification . (_) @name type: (function_type)) @function . (comment) @doc)
(value_specification . (_) @name type: (function_type)) @function
(external . (_) @name) @function

(type_binding name: (_) @name) @class
(exception_definition (constructor_declaration . (_) @name)) @class
(class_binding (class_name) @name) @class
(module_type_definition (module_type_name) @name) @class
(module_binding (module_name) @name) @container

(compilation_unit (value_definition (let_binding pattern: (value_name) @name) @constant))
(structure (value_definition (let_binding pattern: (value_name) @name) @constant))
((value_specification . (_) @name) @constant . (comment) @doc)
(value_specification . (_) @name) @constant

(open_module) @import
(module_definition (module_binding body: (module_path))) @import

(application_expression
  function: [(value_path . (value_name) @callee) (value_path (module_path) @receiver (value_name) @callee)]) @call

(comment) @comment
