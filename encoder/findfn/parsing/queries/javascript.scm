(field_definition
  property: (_) @name
  value: [(arrow_function body: (_) @body) (function_expression body: (_) @body)]) @function

(field_definition property: (_) @name value: (_)) @constant @field

(variable_declarator name: (identifier) @variable value: [(new_expression) (this)] @value)
(field_definition property: (_) @variable value: (new_expression) @value)
