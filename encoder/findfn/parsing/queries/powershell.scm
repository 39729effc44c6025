(function_statement (function_name) @name "{" @body . (comment) @doc (#match? @doc "^<#")) @function
(function_statement (function_name) @name "{" @body) @function
(class_method_definition (simple_name) @name "{" @body) @function
; Pester.
(command
  command_name: (_) @prefix
  command_elements: (_ . (command_argument_sep) . (_) @name (_) @body .)
  (#any-of? @prefix "It" "it")) @function @title
(command command_name: (_) @_group command_elements: (_ . (command_argument_sep) . (_) @name)
  (#any-of? @_group "Describe" "Context" "describe" "context")) @container @title

(class_statement . (simple_name) @name) @class
(enum_statement . (simple_name) @name) @class

(enum_member . (simple_name) @name) @constant
(program
  (statement_list
    (pipeline (assignment_expression . (left_assignment_expression) @name value: (_) @_value)) @constant)
  (#match? @name "^\\$[\\w:]+$")
  (#match? @_value "^[@'\"\\d\\[]|^\\$(true|false)"))

(program
  (statement_list (pipeline) @import)
  (#match? @import "^(?i:using |import-module |\\. )"))

(command command_name: (command_name) @callee) @call
(invokation_expression . (_) @receiver (member_name) @callee) @call

(comment) @comment
