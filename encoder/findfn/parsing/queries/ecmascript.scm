; Shared by JavaScript and TypeScript.
; A property with a getter: `Object.defineProperty(a, "b", {get() {}})`, or `b: {get() {}}`.
(arguments
  . (_) . (string) @name
  . (object
      [(method_definition name: (_) @_accessor body: (_) @body)
       (pair key: (_) @_accessor value: (_ body: (_) @body))])
  (#any-of? @_accessor "get" "set" "value")) @function
(pair
  key: (_) @name
  value: (object
    [(method_definition name: (_) @_accessor parameters: (_) @_none body: (_) @body)
     (pair key: (_) @_accessor value: (_ parameters: (_) @_none body: (_) @body))])
  (#eq? @_accessor "get")
  (#eq? @_none "()")) @function
(variable_declarator
  name: (identifier) @name
  value: (call_expression
    arguments: (arguments
      . (object
          [(method_definition name: (_) @_accessor parameters: (_) @_none body: (_) @body)
           (pair key: (_) @_accessor value: (_ parameters: (_) @_none body: (_) @body))])))
  (#eq? @_accessor "get")
  (#eq? @_none "()")) @function

(function_declaration name: (_) @name body: (_) @body) @function
(generator_function_declaration name: (_) @name body: (_) @body) @function
(method_definition name: (_) @name body: (_) @body) @function

(variable_declarator
  name: (identifier) @name
  value: [(arrow_function body: (_) @body)
          (function_expression body: (_) @body)
          (generator_function body: (_) @body)]) @function
(pair
  key: (_) @name
  value: [(arrow_function body: (_) @body)
          (function_expression body: (_) @body)
          (generator_function body: (_) @body)]) @function

(assignment_expression
  left: (member_expression
    object: (member_expression object: (_) @owner property: (_) @_prototype)
    property: (_) @name)
  right: [(arrow_function body: (_) @body)
          (function_expression body: (_) @body)
          (generator_function body: (_) @body)]
  (#eq? @_prototype "prototype")) @function

; `module.exports = function load() {}` is better known by its own name.
(assignment_expression
  left: (member_expression property: (_) @_exports)
  right: (function_expression name: (_) @name body: (_) @body)
  (#eq? @_exports "exports")) @function

; What names a function that is its value, at once or through calls, casts and conditionals.
(variable_declarator
  name: (identifier) @name
  value: [(call_expression) (parenthesized_expression) (ternary_expression) (binary_expression)] @wrapped)
  @function
(pair key: (_) @name value: [(call_expression) (parenthesized_expression) (ternary_expression)] @wrapped)
  @function
(assignment_expression
  left: [(identifier) @name
         (member_expression property: (_) @name)
         (subscript_expression index: [(string) (member_expression)] @name)
         (subscript_expression index: [(identifier) (template_string) (binary_expression) (number)]) @name]
  right: [(arrow_function) (function_expression) (generator_function) (call_expression)
          (parenthesized_expression) (ternary_expression) (binary_expression)] @wrapped) @function
(augmented_assignment_expression
  left: [(identifier) @name (member_expression property: (_) @name)]
  right: [(arrow_function) (function_expression)] @wrapped) @function
(export_statement "default" @name value: (_) @wrapped) @function

[(arrow_function body: (_) @body)
 (function_expression body: (_) @body)
 (generator_function body: (_) @body)] @function

(class_declaration name: (_) @name) @class
(class name: (_) @name) @class
(variable_declarator name: (identifier) @name value: (class !name)) @class
(variable_declarator name: (identifier) @name value: (object) @container)
(assignment_expression
  left: (member_expression object: (identifier) @name property: (_) @_prototype)
  right: (object) @container
  (#eq? @_prototype "prototype"))

(program (_ (variable_declarator name: (identifier) @name value: (_)) @constant))
; The top level of a file that is wrapped in an IIFE, or for UMD or AMD.
(program
  (expression_statement
    (_ (_ [(_ body: (statement_block (_ (variable_declarator name: (identifier) @name value: (_)) @constant)))
           (_ (function_expression
                body: (_ (_ (variable_declarator name: (identifier) @name value: (_)) @constant))))]))))
(export_statement (_ (variable_declarator name: (identifier) @name value: (_)) @constant))
(export_statement "default" @name value: [(object) (array)]) @constant
(program
  (expression_statement
    (assignment_expression
      left: (member_expression property: (_) @name)
      right: [(object) (array) (string) (number) (regex) (new_expression)]) @constant))

(import_statement) @import
(export_statement source: (_)) @import
(variable_declarator
  value: [(call_expression function: (identifier) @_require)
          (member_expression object: (call_expression function: (identifier) @_require))]
  (#eq? @_require "require")) @import

(call_expression function: (identifier) @callee) @call
(call_expression function: (member_expression object: (_) @receiver property: (_) @callee)) @call
(new_expression constructor: (_) @new) @call

(assignment_expression left: (_) @variable right: [(new_expression) (identifier)] @value)

(comment) @comment
