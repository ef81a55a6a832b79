"""From a tree's bytes to the model. The only package that imports tree-sitter."""
