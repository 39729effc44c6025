(field_declaration declarator: (_) @declarator default_value: (number_literal)) @function
(declaration
  declarator: (init_declarator declarator: (identifier) @name value: (lambda_expression body: (_) @body)))
  @function

(namespace_definition name: (_) @name) @container @namespace
(class_specifier name: (_) @name body: (_)) @class
(alias_declaration name: (_) @name) @class
(concept_definition name: (_) @name) @class

(field_declaration (storage_class_specifier) declarator: (_) @declarator default_value: (_)) @constant

(using_declaration) @import

(call_expression function: (template_function name: (_) @callee)) @call
(call_expression
  function: (qualified_identifier
    scope: (_) @receiver
    name: [(identifier) (template_function)] @callee)) @call
(call_expression
  function: (qualified_identifier name: (qualified_identifier scope: (_) @receiver name: (_) @callee))) @call
(call_expression function: (qualified_identifier !scope name: (identifier) @callee)) @call
(new_expression type: (_) @new) @call
(declaration type: (_) @new declarator: (init_declarator value: (argument_list)) @call)

(optional_parameter_declaration type: (_) @type declarator: (_) @variable)
(for_range_loop type: (_) @type declarator: (_) @variable)
(declaration
  type: (placeholder_type_specifier)
  declarator: (init_declarator declarator: (_) @variable value: (new_expression) @value))
