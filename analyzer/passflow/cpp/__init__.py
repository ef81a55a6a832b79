"""Reading C++ without a build. It knows nothing of PyPTO, and alone imports tree-sitter.

Every reader starts from `preprocess`, `parsing`, `includes` and `nesting`. On those stand:

- `units` and `syntax`: the syntax trees of a few files, which `constants` evaluates;
- `bare`, `declarations` and `bodies`: every file reduced to `facts` and an `ast`, linked by
  `symbols` and `types`, which `effects` summarises;
- `tokens` and `blocks`: no parsing, for whole trees and for code that is mostly macros.
"""
