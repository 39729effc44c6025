(function_definition name: (_) @name (comment) @doc (block)? @body) @function
(function_definition name: (_) @name (block)? @body) @function
(function_signature name: (_) @name) @function

(class_definition name: (_) @name . (superclasses)? . (comment) @doc) @class
(class_definition name: (_) @name) @class

(properties (attributes) @_kind (property name: (_) @name) @constant (#match? @_kind "Constant"))
(enum . (identifier) @name) @constant

(command (command_name) @_import (#eq? @_import "import")) @import

(function_call name: (identifier) @callee) @call
(command (command_name) @callee) @call

(comment) @comment
