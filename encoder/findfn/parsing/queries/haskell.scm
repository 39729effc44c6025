; Local functions are details of the function that holds them.
(declarations
  [(signature
     name: [(variable) @name @clause (prefix_id (_) @name @clause)]
     type: [(function) (context) (forall)])
   (function name: (variable) @name @clause . (_) . (match) @body)
   (function . (infix operator: [(operator) @name @clause (infix_id (_) @name @clause)]) . (match) @body)
   (bind name: (variable) @name @clause . (match expression: [(do) (lambda) (lambda_case)]) @body)
   (bind name: (variable) @name @clause . (match expression: (infix right_operand: (do))) @body)]
  @function)
(declarations
  [(signature name: (variable) @name @clause)
   (bind name: [(variable) @name @clause (prefix_id (_) @name @clause)] . (match) @body)]
  @function @weak)
(class_declarations
  [(signature name: [(variable) @name @clause (prefix_id (_) @name @clause)])
   (function name: (variable) @name @clause . (_) . (match) @body)
   (bind name: (variable) @name @clause . (match) @body)] @function)
(instance_declarations
  [(function name: (variable) @name @clause . (_) . (match) @body)
   (function . (infix operator: (operator) @name @clause) . (match) @body)
   (bind name: (variable) @name @clause . (match) @body)] @function)
(infix
  left_operand: (apply function: (variable) @prefix argument: (literal (string) @name))
  right_operand: (_) @body
  (#any-of? @prefix "it" "specify" "prop" "testCase" "testProperty")) @function @title
(infix left_operand: (apply function: (variable) @_group argument: (literal (string) @name))
  (#any-of? @_group "describe" "context")) @container @title

(data_type name: (_) @name) @class
(newtype name: (_) @name) @class
(type_synonym name: (_) @name) @class
(type_family name: (_) @name) @class
(class name: (_) @name) @class
(instance
  patterns: (type_patterns
    . [(name) @name
       (parens [(apply constructor: (name) @name) (apply constructor: (apply constructor: (name) @name))])]))
  @container

(declarations (bind name: (variable) @name) @constant)
(declarations (signature) @preamble . (bind))

[(header) (import)] @import
(haskell (pragma) @import)

(apply function: [(variable) @callee (qualified module: (_) @receiver id: (variable) @callee)]) @call
(infix left_operand: (variable) @callee @call operator: (operator) @_apply (#any-of? @_apply "$" "." "<$>"))

[(comment) (haddock)] @comment
