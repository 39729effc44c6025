(function_definition name: (_) @name body: (_) @body) @function
(function_declaration name: (_) @name) @function
(val_definition pattern: (identifier) @name value: [(lambda_expression) (case_block)] @body) @function
; ScalaTest's `"adds an item" in { ... }`, and `it should "add" in { ... }`.
(infix_expression
  left: [(string) @name (infix_expression operator: (_) @prefix right: (string) @name)]
  operator: (_) @_in
  right: (_) @body
  (#eq? @_in "in")) @function @title
; uTest's `test("adds") - ...`.
(infix_expression
  left: (call_expression function: (identifier) @prefix arguments: (arguments . (string) @name))
  right: (_) @body
  (#eq? @prefix "test")) @function @title
(infix_expression left: (string) @name operator: (_) @_verb right: (block)
  (#any-of? @_verb "should" "must" "can" "when" "-")) @container @title
(call_expression
  function: (call_expression arguments: (arguments . (string)))
  arguments: (block) @function @body)

(class_definition name: (_) @name) @class
(object_definition name: (_) @name) @class
(trait_definition name: (_) @name) @class
(enum_definition name: (_) @name) @class
(type_definition name: (_) @name) @class
(package_object name: (_) @name) @container

(given_definition name: (_) @name) @container
(given_definition name: (_) @name) @constant
(simple_enum_case name: (_) @name) @constant
(full_enum_case name: (_) @name) @constant
(compilation_unit (val_definition pattern: (identifier) @name) @constant)
(object_definition body: (_ (val_definition pattern: (identifier) @name) @constant))
(template_body (val_definition pattern: (identifier) @name) @constant @field)

[(package_clause !body) (import_declaration)] @import

(call_expression
  function: [(identifier) @callee
             (generic_function function: (identifier) @callee)
             (field_expression value: (_) @receiver field: (_) @callee)]) @call
(instance_expression . [(type_identifier) (generic_type) (stable_type_identifier)] @new) @call

(parameter name: (_) @variable type: (_) @type)
(class_parameter name: (_) @variable type: (_) @type)
(val_definition pattern: (identifier) @variable value: [(call_expression) (instance_expression)] @value)

[(comment) (block_comment)] @comment
