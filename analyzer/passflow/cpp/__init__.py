"""Reading C++ without a build. The only importer of tree-sitter."""
