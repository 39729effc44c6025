(function_declaration name: (_) @name body: (_) @body) @function
(function_declaration name: (_) @name !body) @function
(method_declaration
  receiver: (parameter_list (parameter_declaration type: (_) @owner))
  name: (_) @name
  body: (_) @body) @function
(method_elem name: (_) @name) @function
(short_var_declaration
  left: (expression_list . (identifier) @name .)
  right: (expression_list . (func_literal body: (_) @body) .)) @function
(assignment_statement
  left: (expression_list . [(identifier) @name (selector_expression field: (_) @name)] .)
  right: (expression_list . (func_literal body: (_) @body) .)) @function
(var_spec name: (_) @name value: (expression_list . (func_literal body: (_) @body) .)) @function
(assignment_statement
  left: (expression_list . (index_expression index: (_) @name) .)
  right: (expression_list . (func_literal body: (_) @body) .)) @function
(var_spec name: (_) @name value: (expression_list . (call_expression) @wrapped .)) @function
(keyed_element . (_) @name (literal_element [(func_literal) (call_expression)] @wrapped) .) @function @field
(func_literal body: (_) @body) @function

(type_spec name: (_) @name) @class
(type_alias name: (_) @name) @class

(const_spec . name: (_) @name) @constant
(source_file
  (var_declaration [(var_spec . name: (_) @name) @constant (_ (var_spec . name: (_) @name) @constant)]))

[(package_clause) (import_declaration)] @import

(call_expression function: (identifier) @callee) @call
(call_expression function: (selector_expression operand: (_) @receiver field: (_) @callee)) @call
(composite_literal type: [(type_identifier) (qualified_type) (generic_type)] @new) @call

(parameter_declaration name: (_) @variable type: (_) @type)
(field_declaration name: (_) @variable type: (_) @type)
(var_spec name: (_) @variable type: (_) @type)
(short_var_declaration
  left: (expression_list . (identifier) @variable)
  right: (expression_list .
    [(call_expression) @value (composite_literal) @value (unary_expression operand: (_) @value)]))

(comment) @comment
