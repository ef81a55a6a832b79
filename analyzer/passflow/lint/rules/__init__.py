"""One rule a file. Each has `RULE`, and a line in `passflow.lint.registry`."""
