(public_field_definition name: (_) @name value: (_) @wrapped) @function
(variable_declarator
  name: (identifier) @name
  value: [(as_expression) (satisfies_expression) (_ . (type_arguments))] @wrapped) @function
(pair key: (_) @name value: [(as_expression) (satisfies_expression)] @wrapped) @function
(assignment_expression
  left: [(identifier) @name (member_expression property: (_) @name)]
  right: [(as_expression) (satisfies_expression)] @wrapped) @function
(abstract_method_signature name: (_) @name) @function
(interface_body (method_signature name: (_) @name) @function)

(abstract_class_declaration name: (_) @name) @class
(interface_declaration name: (_) @name) @class
(enum_declaration name: (_) @name) @class
(type_alias_declaration name: (_) @name) @class

(enum_body name: (_) @name @constant)
(enum_assignment name: (_) @name) @constant
(public_field_definition name: (_) @name value: (_)) @constant @field
(internal_module body: (_ (_ (variable_declarator name: (identifier) @name value: (_)) @constant)))

(variable_declarator name: (identifier) @variable type: (_) @type)
(variable_declarator name: (identifier) @variable !type value: [(new_expression) (this)] @value)
(public_field_definition name: (_) @variable type: (_) @type)
(public_field_definition name: (_) @variable !type value: (new_expression) @value)
(required_parameter pattern: (identifier) @variable type: (_) @type)
(optional_parameter pattern: (identifier) @variable type: (_) @type)
(required_parameter [(accessibility_modifier) "readonly"] @field pattern: (_) @variable type: (_) @type)

; Overload signatures belong to the implementation below them.
(class_body [(decorator) (method_signature)] @preamble)
(program (function_signature) @preamble)
(export_statement declaration: (function_signature)) @preamble
