(function_declaration
  name: [(identifier) @name
         (dot_index_expression table: (_) @owner field: (_) @name)
         (method_index_expression table: (_) @owner method: (_) @name)]
  body: (_)? @body) @function
(assignment_statement
  (variable_list
    . [(identifier) @name
       (dot_index_expression table: (_) @owner field: (_) @name)
       (bracket_index_expression table: (_) @owner field: (string) @name)])
  (expression_list . (function_definition body: (_)? @body))) @function
(field name: [(identifier) (string)] @name value: [(function_definition) (function_call)] @wrapped) @function @field
(assignment_statement
  (variable_list . [(identifier) @name (dot_index_expression table: (_) @owner field: (_) @name)] .)
  (expression_list . (function_call) @wrapped .)) @function
(function_definition body: (_) @body) @function

(assignment_statement
  (variable_list . [(identifier) @name (dot_index_expression field: (_) @name)] .)
  (expression_list . (table_constructor (field)) .)) @container

(chunk
  (variable_declaration
    (assignment_statement (variable_list . (identifier) @name) (expression_list) @_value)) @constant
  (#not-match? @_value "^require\\b"))
(chunk
  (assignment_statement
    (variable_list . [(identifier) @name (dot_index_expression table: (_) @owner field: (_) @name)])
    (expression_list) @_value) @constant
  (#not-match? @_value "^require\\b"))

(chunk
  [(function_call) @_value
   (assignment_statement (expression_list) @_value)
   (variable_declaration (assignment_statement (expression_list) @_value))] @import
  (#match? @_value "^require\\b[^{]*$"))

; `local insert = table.insert`
(chunk
  (variable_declaration
    (assignment_statement
      (variable_list . (identifier) @_alias .)
      (expression_list . [(identifier) @_value (dot_index_expression field: (_) @_value)] .))) @import
  (#eq? @_alias @_value))

(function_call
  name: [(identifier) @callee
         (dot_index_expression table: (_) @receiver field: (_) @callee)
         (method_index_expression table: (_) @receiver method: (_) @callee)]) @call

(assignment_statement (variable_list . (_) @variable .) (expression_list . (function_call) @value .))

[(comment) (hash_bang_line)] @comment
