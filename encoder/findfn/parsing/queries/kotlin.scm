(function_declaration name: (_) @name (function_body) @body) @function
(secondary_constructor "constructor" @name (block) @body) @function
(anonymous_initializer "init" @name (block) @body) @function
(property_declaration
  (variable_declaration . (identifier) @name)
  [(lambda_literal) @body (anonymous_function (function_body) @body)]) @function
(property_declaration
  (variable_declaration . (identifier) @name)
  [(getter (function_body) @body) (setter (function_body) @body)]) @function
(function_declaration name: (_) @name) @function
(secondary_constructor "constructor" @name) @function
; Kotest's `"adds an item" { ... }`.
(call_expression . (string_literal) @name (annotated_lambda (lambda_literal) @body)) @function
(annotated_lambda (lambda_literal) @function @body)
(class_body
  (property_declaration
    (variable_declaration . (identifier) @name)
    [(call_expression) @wrapped (property_delegate (call_expression) @wrapped)]) @function)
(source_file
  (property_declaration
    (variable_declaration . (identifier) @name)
    [(call_expression) @wrapped (property_delegate (call_expression) @wrapped)]) @function)

(class_declaration name: (_) @name) @class
(object_declaration name: (_) @name) @class
(type_alias type: (_) @name) @class

(enum_entry (identifier) @name) @constant
(source_file (property_declaration (variable_declaration . (identifier) @name)) @constant)
(class_body (property_declaration (variable_declaration . (identifier) @name)) @constant @field)

[(package_header) (import)] @import

(call_expression . (identifier) @callee) @call
(call_expression . (navigation_expression . (_) @receiver (identifier) @callee .)) @call

(parameter . (identifier) @variable [(user_type) (nullable_type)] @type)
(class_parameter (identifier) @variable . [(user_type) (nullable_type)] @type)
(variable_declaration . (identifier) @variable [(user_type) (nullable_type)] @type)
(property_declaration (variable_declaration . (identifier) @variable .) (call_expression) @value)

[(line_comment) (block_comment)] @comment
