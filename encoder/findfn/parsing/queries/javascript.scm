(field_definition property: (_) @name value: (_) @wrapped) @function

(field_definition property: (_) @name value: (_)) @constant @field

(variable_declarator name: (identifier) @variable value: [(new_expression) (this)] @value)
(field_definition property: (_) @variable value: (new_expression) @value)
