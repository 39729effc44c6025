; Shared by C and C++.
; The forms that `repairs/c_functions.py` gives to a function that a macro defines, or that has no type.
(function_definition declarator: (array_declarator size: (identifier) @name) body: (_) @body) @function
(function_definition
  declarator: (array_declarator size: (field_expression argument: (_) @owner field: (_) @name))
  body: (_) @body) @function
(function_definition
  type: (type_identifier) @name
  declarator: (pointer_declarator declarator: (identifier))
  body: (_) @body) @function
(function_definition declarator: (_) @declarator body: (_) @body) @function

(struct_specifier name: (_) @name body: (_) @body) @class
(union_specifier name: (_) @name body: (_) @body) @class
(enum_specifier name: (_) @name body: (_) @body) @class
(type_definition type: (_ body: (_) @body) declarator: (_) @declarator) @class
(type_definition declarator: (_) @declarator) @class

(preproc_def name: (_) @name value: (_)) @constant
(preproc_function_def name: (_) @name) @constant
(enumerator name: (_) @name) @constant
(translation_unit (declaration declarator: (init_declarator) @declarator) @constant)
(declaration_list (declaration declarator: (init_declarator) @declarator) @constant)

(preproc_include) @import

(call_expression function: (identifier) @callee) @call
(call_expression function: (field_expression argument: (_) @receiver field: (_) @callee)) @call

(parameter_declaration type: (_) @type declarator: (_) @variable)
(field_declaration type: (_) @type declarator: (_) @variable)
(declaration type: (_) @type declarator: (_) @variable)

(comment) @comment
