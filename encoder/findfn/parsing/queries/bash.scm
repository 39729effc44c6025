(function_definition name: (_) @name body: (_) @body) @function
; Bats, after `repairs/bash.py`.
((command name: (_) @prefix . argument: (_) @name .) @function @title . (compound_statement) @body
  (#eq? @prefix "@test"))

; A variable in lower case that is computed is a step of the script.
(program
  [(variable_assignment name: (variable_name) @name)
   (declaration_command (variable_assignment name: (variable_name) @name))] @constant @field)
(program
  [(variable_assignment name: (variable_name) @name)
   (declaration_command (variable_assignment name: (variable_name) @name))] @constant
  (#match? @constant "^[^$`]*$"))
(program
  (command name: (_) @_nothing . argument: [(expansion . (variable_name) @name)
                                            (string (expansion . (variable_name) @name))]) @constant
  (#eq? @_nothing ":"))

(program (command name: (_) @_source (#any-of? @_source "source" "." "load")) @import)

(command name: (command_name (word) @callee)
  (#not-any-of? @callee ":" "@test" "return" "true" "false" "break" "continue" "shift")) @call

(comment) @comment
