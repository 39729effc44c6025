(method_definition (method_type) . (identifier) @name (compound_statement) @body) @function @selector
(method_declaration (method_type) . (identifier) @name) @function @selector
(block_literal (compound_statement) @body) @function

(class_interface "@interface" . (identifier) @name) @class
(protocol_declaration "@protocol" . (identifier) @name) @class
(class_implementation "@implementation" . (identifier) @name) @container

(implementation_definition (declaration declarator: (init_declarator) @declarator) @constant)

[(module_import) (class_declaration) (protocol_forward_declaration)] @import

(message_expression receiver: (_) @receiver . method: (_) @callee) @call
