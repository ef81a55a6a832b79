; What extract/options/reads.py follows from a key of the configuration to the IR.

; constexpr const char* WIDTH = "width";
(init_declarator
  declarator: (_) @constant
  value: [
    (string_literal) @key
    (initializer_list . (string_literal) @key .)
    (argument_list . (string_literal) @key .)
  ])

; {"global", "pass", key}
(initializer_list . (string_literal)) @path

(call_expression) @call

(assignment_expression left: (_) @target operator: "=")
