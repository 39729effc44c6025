(subroutine_declaration_statement name: (_) @name body: (_) @body) @function
(method_declaration_statement name: (_) @name body: (_) @body) @function
(assignment_expression
  left: [(variable_declaration variable: (scalar (varname) @name)) (glob (varname) @name)]
  right: (anonymous_subroutine_expression body: (_) @body)) @function
(list_expression (autoquoted_bareword) @function @name . (anonymous_subroutine_expression body: (_) @body))
(anonymous_subroutine_expression body: (_) @body) @function

(class_statement name: (_) @name (block)) @class
(package_statement name: (_) @name (block)) @container
(package_statement name: (_) @name) @container @rest
(class_statement name: (_) @name) @container @rest

(use_statement
  module: (_) @_constant
  [(list_expression . (_) @name) (anonymous_hash_expression (list_expression . (_) @name))]
  (#eq? @_constant "constant")) @constant
(source_file
  (expression_statement
    (assignment_expression left: (variable_declaration variable: (_ (varname) @name)))) @constant @field)
(source_file
  (expression_statement
    (assignment_expression
      left: (variable_declaration variable: (_ (varname) @name))
      right: (_) @_value)) @constant
  (#not-match? @_value "[$@]\\w"))

(use_statement module: (_) @_module (#not-eq? @_module "constant")) @import
(use_version_statement) @import
(source_file (expression_statement (require_expression)) @import)
(package_statement name: (_) .) @import

(function_call_expression function: (function) @callee) @call
(ambiguous_function_call_expression function: (function) @callee) @call
(method_call_expression invocant: (_) @receiver method: (_) @callee) @call

(assignment_expression
  left: (variable_declaration variable: (scalar) @variable)
  right: (method_call_expression) @value)

(comment) @comment
; A module's manual is no function's doc.
((pod) @comment (#not-match? @comment "=head1 +(NAME|SYNOPSIS|DESCRIPTION)"))
