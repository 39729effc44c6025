(function_definition name: (_) @name body: (_) @body @docstring) @function
(assignment
  . left: (identifier) @name
  right: [(lambda body: (_) @body)
          (call
            . function: (_) @_wrapper
            arguments: (argument_list
              . [(lambda body: (_) @body) (keyword_argument value: (lambda body: (_) @body))]))]
  (#match? @_wrapper "(property|staticmethod|classmethod)$")) @function
(class_definition name: (_) @name body: (_) @docstring) @class
(type_alias_statement left: (_) @name) @class

(module (expression_statement (assignment . left: (identifier) @name right: (_)) @constant))
(class_definition
  body: (block (expression_statement (assignment . left: (identifier) @name right: (_)) @constant @field)))

[(import_statement) (import_from_statement) (future_import_statement)] @import
(module (expression_statement (assignment . left: (identifier) @_all (#eq? @_all "__all__")) @import))

(call . function: (identifier) @callee) @call
(call . function: (attribute . object: (_) @receiver attribute: (_) @callee)) @call

(typed_parameter . (identifier) @variable type: (_) @type)
(typed_default_parameter name: (_) @variable type: (_) @type)
(assignment . left: (_) @variable type: (_) @type)
(assignment . left: (_) @variable !type right: [(call) (identifier)] @value)
(as_pattern . (call) @value alias: (_) @variable)

(comment) @comment
