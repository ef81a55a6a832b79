"""Real compiles as terminal text: `verify --run`, `record`, `bisect` and `trace`."""
