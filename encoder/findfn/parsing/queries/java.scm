(method_declaration name: (_) @name body: (_) @body) @function
(method_declaration name: (_) @name !body) @function
(constructor_declaration name: (_) @name body: (_) @body) @function
(compact_constructor_declaration name: (_) @name body: (_) @body) @function
(field_declaration
  declarator: (variable_declarator name: (_) @name value: (lambda_expression body: (_) @body))) @function
(lambda_expression body: (_) @body) @function
(field_declaration declarator: (variable_declarator name: (_) @name value: (_) @wrapped)) @function

(class_declaration name: (_) @name) @class
(interface_declaration name: (_) @name) @class
(enum_declaration name: (_) @name) @class
(record_declaration name: (_) @name) @class
(annotation_type_declaration name: (_) @name) @class
(object_creation_expression type: (_) @name (class_body) @container)

(enum_constant name: (_) @name) @constant
(constant_declaration declarator: (_ name: (_) @name)) @constant
(field_declaration declarator: (_ name: (_) @name value: (_))) @constant @field

[(package_declaration) (import_declaration)] @import

(method_invocation !object name: (_) @callee) @call
(method_invocation object: (_) @receiver name: (_) @callee) @call
(object_creation_expression type: (_) @new) @call

(formal_parameter type: (_) @type name: (_) @variable)
(catch_formal_parameter (catch_type) @type name: (_) @variable)
(enhanced_for_statement type: (_) @type name: (_) @variable)
(resource type: (_) @type name: (_) @variable)
(instanceof_expression right: (_) @type name: (_) @variable)
(field_declaration type: (_) @type declarator: (variable_declarator name: (_) @variable))
(local_variable_declaration type: (_) @type declarator: (variable_declarator name: (_) @variable))
(local_variable_declaration
  type: (type_identifier) @_var
  declarator: (variable_declarator name: (_) @variable value: (_) @value)
  (#eq? @_var "var"))

[(line_comment) (block_comment)] @comment
