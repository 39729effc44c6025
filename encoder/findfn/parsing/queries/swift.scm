(function_declaration "func" . _ @name body: (_)? @body) @function
(protocol_function_declaration "func" . _ @name) @function
(init_declaration "init" @name body: (_)? @body) @function
(deinit_declaration "deinit" @name body: (_) @body) @function
(subscript_declaration "subscript" @name (computed_property) @body) @function
(property_declaration
  name: (pattern) @name
  [(computed_property) (willset_didset_block) (lambda_literal)] @body) @function
(lambda_literal) @function @body

(class_declaration "extension" name: (_) @name) @container
(class_declaration name: (type_identifier) @name) @class
(protocol_declaration name: (_) @name) @class
(typealias_declaration "typealias" . (_) @name) @class

(source_file (property_declaration name: (pattern) @name) @constant)
(property_declaration (modifiers (property_modifier) @_static) name: (pattern) @name
  (#eq? @_static "static")) @constant
(class_body (property_declaration name: (pattern) @name) @constant @field)
(enum_entry "case" . (simple_identifier) @name) @constant

(import_declaration) @import

; A subscript is a call too, to this grammar.
(call_expression
  . [(simple_identifier) @callee
     (navigation_expression target: (_) @receiver suffix: (_ suffix: (_) @callee))]
  (call_suffix) @_arguments
  (#not-match? @_arguments "^\\[")) @call

(parameter (simple_identifier) @variable . [(user_type) (optional_type)] @type)
(property_declaration name: (pattern) @variable (type_annotation [(user_type) (optional_type)] @type))
(property_declaration name: (pattern) @variable value: (call_expression) @value)

[(comment) (multiline_comment)] @comment
