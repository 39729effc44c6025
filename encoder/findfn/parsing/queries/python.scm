(function_definition name: (_) @name body: (_) @body @docstring) @function
(assignment . left: (identifier) @name right: (lambda body: (_) @body)) @function
(class_definition name: (_) @name) @class

(call . function: (identifier) @callee) @call
(call . function: (attribute . object: (_) @receiver attribute: (_) @callee)) @call

(typed_parameter . (identifier) @variable type: (_) @type)
(typed_default_parameter name: (_) @variable type: (_) @type)
(assignment . left: (_) @variable type: (_) @type)
(assignment . left: (_) @variable !type right: [(call) (identifier)] @value)
(as_pattern . (call) @value alias: (_) @variable)

(comment) @comment
