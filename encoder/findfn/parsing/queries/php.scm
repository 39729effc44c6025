(function_definition name: (_) @name body: (_) @body) @function
(method_declaration name: (_) @name body: (_) @body) @function
(method_declaration name: (_) @name !body) @function
(assignment_expression
  left: [(variable_name (name) @name)
         (member_access_expression name: (_) @name)
         (subscript_expression [(string) (encapsed_string)] @name .)]
  right: [(anonymous_function body: (_) @body) (arrow_function body: (_) @body)]) @function
(array_element_initializer
  . [(string) (encapsed_string)] @name
  . [(anonymous_function) (arrow_function)] @wrapped) @function @field
[(anonymous_function body: (_) @body) (arrow_function body: (_) @body)] @function
(property_declaration
  (property_element name: (_ (name) @name))
  (property_hook_list (property_hook body: (_))) @body) @function
(property_promotion_parameter
  name: (_ (name) @name)
  (property_hook_list (property_hook body: (_))) @body) @function

(namespace_definition name: (_) @name body: (_)) @container @namespace
(namespace_definition name: (_) @name !body) @container @namespace @rest
(class_declaration name: (_) @name) @class
(interface_declaration name: (_) @name) @class
(trait_declaration name: (_) @name) @class
(enum_declaration name: (_) @name) @class

(const_declaration (const_element . (name) @name)) @constant
(enum_case name: (_) @name) @constant
(property_declaration (property_element name: (_ (name) @name) default_value: (_))) @constant @field
(function_call_expression
  function: (name) @_define
  arguments: (arguments . (argument (_ (string_content) @name)))
  (#eq? @_define "define")) @constant
(program
  (expression_statement
    (assignment_expression left: (variable_name (name) @name) right: (array_creation_expression)) @constant))

[(namespace_definition !body) (namespace_use_declaration)] @import

(function_call_expression function: [(name) (qualified_name) (variable_name)] @callee) @call
(member_call_expression object: (_) @receiver name: (_) @callee) @call
(nullsafe_member_call_expression object: (_) @receiver name: (_) @callee) @call
(scoped_call_expression scope: (_) @receiver name: (_) @callee) @call
(object_creation_expression . [(name) (qualified_name)] @new) @call

(simple_parameter type: (_) @type name: (_) @variable)
(property_promotion_parameter type: (_) @type name: (_) @variable)
(property_promotion_parameter type: (_) @type name: (_) @variable) @field
(property_declaration type: (_) @type (property_element name: (_) @variable))
(catch_clause type: (_) @type name: (_) @variable)
(assignment_expression left: (_) @variable right: [(object_creation_expression) (variable_name)] @value)

(comment) @comment
