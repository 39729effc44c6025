(function_item name: (_) @name body: (_) @body) @function
(trait_item body: (_ (function_signature_item name: (_) @name) @function))
(let_declaration pattern: (identifier) @name value: (closure_expression body: (_) @body)) @function

(mod_item name: (_) @name body: (_)) @container @namespace
(impl_item type: (_) @name) @container
(trait_item name: (_) @name) @class
(struct_item name: (_) @name) @class
(enum_item name: (_) @name) @class
(union_item name: (_) @name) @class
(source_file (type_item name: (_) @name) @class)
(mod_item body: (_ (type_item name: (_) @name) @class))

(const_item name: (_) @name) @constant
(static_item name: (_) @name) @constant
(enum_variant name: (_) @name) @constant
(macro_definition name: (_) @name) @constant

[(use_declaration) (extern_crate_declaration) (mod_item !body)] @import

(call_expression
  function: [(identifier) @callee
             (field_expression value: (_) @receiver field: (_) @callee)
             (scoped_identifier path: (_) @receiver name: (_) @callee)]) @call
(call_expression
  function: (generic_function
    function: [(identifier) @callee
               (field_expression value: (_) @receiver field: (_) @callee)
               (scoped_identifier path: (_) @receiver name: (_) @callee)])) @call
(macro_invocation macro: (_) @callee) @call
(struct_expression name: (_) @new) @call

(parameter pattern: (identifier) @variable type: (_) @type)
(field_declaration name: (_) @variable type: (_) @type)
(let_declaration pattern: (identifier) @variable type: (_) @type)
(let_declaration
  pattern: (identifier) @variable
  !type
  value: [(call_expression) @value (struct_expression) @value (try_expression (_) @value)])

(attribute_item) @preamble
((attribute_item) @_attribute . [(mod_item) (function_item)] @test
  (#match? @_attribute "^#\\[(cfg\\(test\\)|(\\w+::)?test\\b)"))

[(line_comment) (block_comment)] @comment
