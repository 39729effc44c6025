(method_declaration name: (_) @name body: (_) @body) @function
(method_declaration name: (_) @name !body) @function
(constructor_declaration name: (_) @name body: (_) @body) @function
(destructor_declaration "~" @prefix name: (_) @name body: (_) @body) @function
(local_function_statement name: (_) @name body: (_) @body) @function
(operator_declaration "operator" @prefix operator: _ @name body: (_) @body) @function
(conversion_operator_declaration "operator" @prefix type: (_) @name body: (_) @body) @function
(variable_declarator name: (_) @name (lambda_expression body: (_) @body)) @function
(lambda_expression body: (_) @body) @function
(field_declaration
  (variable_declaration (variable_declarator name: (_) @name "=" (_) @wrapped))) @function

; Properties, events and indexers count when they hold code.
(property_declaration name: (_) @name value: (arrow_expression_clause) @body) @function
(property_declaration name: (_) @name accessors: (accessor_list (accessor_declaration body: (_))) @body) @function
(event_declaration name: (_) @name accessors: (accessor_list) @body) @function
(indexer_declaration "this" @name [(arrow_expression_clause) (accessor_list)] @body) @function

(namespace_declaration name: (_) @name) @container @namespace
(file_scoped_namespace_declaration name: (_) @name) @container @namespace @rest
(class_declaration name: (_) @name) @class
(struct_declaration name: (_) @name) @class
(interface_declaration name: (_) @name) @class
(record_declaration name: (_) @name) @class
(enum_declaration name: (_) @name) @class
(delegate_declaration name: (_) @name) @class

(enum_member_declaration name: (_) @name) @constant
(field_declaration
  (modifier) @_modifier
  (variable_declaration (variable_declarator name: (_) @name "="))
  (#any-of? @_modifier "const" "static")) @constant
(field_declaration (variable_declaration (variable_declarator name: (_) @name "="))) @constant @field

(using_directive) @import

(invocation_expression function: [(identifier) (generic_name)] @callee) @call
(invocation_expression function: (member_access_expression expression: _ @receiver name: (_) @callee)) @call
(conditional_access_expression
  condition: (_) @receiver
  (invocation_expression function: (member_binding_expression name: (_) @callee)) @call)
(object_creation_expression type: (_) @new) @call
(variable_declaration type: (_) @new (variable_declarator (implicit_object_creation_expression) @call))

(parameter type: (_) @type name: (_) @variable)
(property_declaration type: (_) @type name: (_) @variable) @field
(catch_declaration type: (_) @type name: (_) @variable)
(foreach_statement type: (_) @type left: (identifier) @variable)
(variable_declaration type: (_) @type (variable_declarator name: (_) @variable))
(variable_declaration
  type: (implicit_type)
  (variable_declarator name: (_) @variable (object_creation_expression) @value))

[(comment) (documentation_comment)] @comment
