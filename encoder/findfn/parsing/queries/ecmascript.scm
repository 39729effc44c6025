; Shared by JavaScript and TypeScript.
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

; `const Row = memo(props => ...)`: calls that return the function they are given.
(variable_declarator
  name: (identifier) @name
  value: (call_expression
    function: [(identifier) @_wrapper (member_expression property: (_) @_wrapper)]
    arguments: (arguments . [(arrow_function body: (_) @body) (function_expression body: (_) @body)]))
  (#match? @_wrapper
    "^(memo|memoize|forwardRef|useCallback|observer|debounce|throttle|once|cache|deprecate|asyncHandler|catchAsync)$"))
  @function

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
(assignment_expression
  left: [(identifier) @name (member_expression property: (_) @name)]
  right: [(arrow_function body: (_) @body)
          (function_expression body: (_) @body)
          (generator_function body: (_) @body)]) @function

(function_expression name: (_) @name body: (_) @body) @function
(generator_function name: (_) @name body: (_) @body) @function
(export_statement
  "default" @name
  value: [(arrow_function body: (_) @body)
          (function_expression body: (_) @body)
          (generator_function body: (_) @body)]) @function

(class_declaration name: (_) @name) @class
(class name: (_) @name) @class
(variable_declarator name: (identifier) @name value: (class !name)) @class
(variable_declarator name: (identifier) @name value: (object) @container)
(assignment_expression
  left: (member_expression object: (identifier) @name property: (_) @_prototype)
  right: (object) @container
  (#eq? @_prototype "prototype"))

(program (_ (variable_declarator name: (identifier) @name value: (_)) @constant))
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
