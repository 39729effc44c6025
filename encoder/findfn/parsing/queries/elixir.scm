(call
  target: (identifier) @_def
  (arguments
    . [(identifier) @name @clause
       (call target: (identifier) @name (arguments) @clause)
       (binary_operator
         left: [(identifier) @name @clause (call target: (identifier) @name (arguments) @clause)]
         operator: "when")]
    (keywords)? @body)
  (do_block)? @body
  (#any-of? @_def "def" "defp" "defmacro" "defmacrop" "defguard" "defguardp" "defdelegate" "defn" "defnp"))
  @function
(call
  target: (identifier) @_def
  (arguments . (binary_operator operator: _ @name) (keywords)? @body)
  (do_block)? @body
  (#any-of? @_def "def" "defp" "defmacro")
  (#not-eq? @name "when")) @function
(unary_operator
  operand: (call
    target: (identifier) @_callback
    (arguments
      (binary_operator
        left: [(call target: (identifier) @name)
               (binary_operator left: (call target: (identifier) @name))])))
  (#any-of? @_callback "callback" "macrocallback")) @function @head
(call target: (identifier) (arguments . (string)) (do_block) @function @body)
(call target: (identifier) @_hook (do_block) @function @body (#any-of? @_hook "setup" "setup_all"))

(call
  target: (identifier) @_def
  (arguments . (alias) @name)
  (do_block (unary_operator operand: (call target: (identifier) @_doc (arguments [(string) (sigil)]))) @doc)
  (#any-of? @_def "defmodule" "defprotocol")
  (#eq? @_doc "moduledoc")) @class
(call target: (identifier) @_def (arguments . (alias) @name) (do_block)
  (#any-of? @_def "defmodule" "defprotocol")) @class
(call target: (identifier) @_def (arguments (keywords (pair value: (alias) @name))) (do_block)
  (#eq? @_def "defimpl")) @container
(unary_operator
  operand: (call
    target: (identifier) @_type
    (arguments (binary_operator left: [(identifier) @name (call target: (identifier) @name)])))
  (#any-of? @_type "type" "typep" "opaque")) @class

(unary_operator
  operator: "@"
  operand: (call target: (identifier) @name)
  (#not-match? @name "^((module|type|short)?doc|typep?|opaque|spec|(macro)?callback|impl|(module|describe)?tag|deprecated|behaviour|derive|compile|dialyzer|enforce_keys)$"))
  @constant

(call target: (identifier) @_import (#any-of? @_import "alias" "import" "require")) @import

(call target: (identifier) @callee
  (#not-match? @callee "^(def(p|macrop?|guardp?|delegate|module)?|case|cond|if|unless|for|with|try|callback|(un)?quote)$")) @call
(call target: (dot left: [(alias) (atom)] @receiver right: (identifier) @callee)) @call

(unary_operator operator: "@" operand: (call target: (identifier) @_name)
  (#any-of? @_name "spec" "impl" "tag" "deprecated")) @preamble
(unary_operator operand: (call target: (identifier) @_name (arguments [(keywords) (boolean)]))
  (#eq? @_name "doc")) @preamble

(comment) @comment
(unary_operator operand: (call target: (identifier) @_name (arguments [(string) (sigil)]))
  (#any-of? @_name "doc" "typedoc")) @comment
