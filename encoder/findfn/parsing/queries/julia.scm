; `Base.show(io, cart)` adds a method to another module's function.
(function_definition
  (signature
    [(call_expression . (field_expression value: (_) @owner (_) @name .))
     (_ . (call_expression . (field_expression value: (_) @owner (_) @name .)))])
  . (_)? @body) @function @head
(assignment
  . [(call_expression . (field_expression value: (_) @owner (_) @name .))
     (where_expression . (call_expression . (field_expression value: (_) @owner (_) @name .)))]
  (_) @body .) @function @head
(function_definition
  (signature
    [(identifier) @name
     (call_expression . (_) @name)
     (_ . (call_expression . (_) @name))
     (where_expression . (_ . (call_expression . (_) @name)))])
  . (_)? @body) @function @head
(macro_definition (signature (call_expression . (_) @name)) . (_)? @body) @function @head
(assignment
  . [(call_expression . (_) @name)
     (where_expression . (call_expression . (_) @name))
     (typed_expression . (call_expression . (_) @name))
     (where_expression . (_ . (call_expression . (_) @name)))]
  (_) @body .) @function @head
(macrocall_expression
  (macro_identifier (identifier) @prefix)
  (macro_argument_list (string_literal) @name (_) @body .)
  (#any-of? @prefix "testset" "testitem")) @function @title

(struct_definition (type_head [(identifier) @name (_ . (identifier) @name) (_ . (_ . (identifier) @name))])) @class
(abstract_definition (type_head [(identifier) @name (_ . (identifier) @name) (_ . (_ . (identifier) @name))])) @class
(macrocall_expression (macro_identifier) @_enum (macro_argument_list . [(identifier) @name (_ . (identifier) @name)])
  (#eq? @_enum "@enum")) @class
(module_definition name: (_) @name) @container @namespace

(const_statement (assignment . [(identifier) @name (_ . (identifier) @name)])) @constant
(source_file (assignment . (identifier) @name) @constant @field)

[(using_statement) (import_statement) (export_statement)] @import

(call_expression . [(identifier) @callee (field_expression value: (_) @receiver (identifier) @callee .)]) @call
(broadcast_call_expression . (identifier) @callee) @call

[(line_comment) (block_comment)] @comment
(source_file [(string_literal) (prefixed_string_literal)] @comment)
(module_definition [(string_literal) (prefixed_string_literal)] @comment)
