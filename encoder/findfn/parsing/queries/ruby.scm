(method name: (_) @name body: (_) @body) @function
(method name: (_) @name !body) @function
(singleton_method name: (_) @name body: (_) @body) @function
(singleton_method name: (_) @name !body) @function
(assignment left: [(identifier) (constant)] @name right: (lambda body: (_) @body)) @function
(assignment
  left: [(identifier) (constant)] @name
  right: (call method: (_) @_maker block: (_) @body)
  (#any-of? @_maker "lambda" "proc")) @function
(assignment
  left: [(identifier) (constant)] @name
  right: (call receiver: (constant) @_maker block: (_) @body)
  (#eq? @_maker "Proc")) @function
(hash (pair key: (_) @name value: (lambda body: (_) @body)) @function)
(call
  method: (identifier) @_definer
  arguments: (argument_list . [(simple_symbol) (string)] @name)
  block: (_) @body
  (#eq? @_definer "define_method")) @function
(lambda body: (_) @body) @function
[(block) (do_block)] @function @body

(class name: (_) @name) @class
(module name: (_) @name) @class
(assignment
  left: (constant) @name
  right: (call receiver: (constant) @_maker (#any-of? @_maker "Class" "Struct" "Data" "Module"))) @class

(assignment left: [(constant) @name (scope_resolution scope: (_) @owner name: (_) @name)]) @constant

(program (call !receiver method: (_) @_require (#any-of? @_require "require" "require_relative")) @import)

(call !receiver method: (_) @callee) @call
(call receiver: (_) @receiver method: (_) @callee) @call

(assignment left: [(identifier) (instance_variable)] @variable right: (call) @value)
(operator_assignment left: [(identifier) (instance_variable)] @variable right: (call) @value)

(comment) @comment
