; What a piece of the pass manager mentions. It leads to the code that is worth evaluating.
; This is the only query that `--declared` compiles, and each pattern adds to that time.
[
  (identifier) @name
  (field_identifier) @name
  (string_literal) @string
  (call_expression) @call
  (if_statement) @branch
]
