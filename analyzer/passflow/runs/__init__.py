"""A real compile's log and dumps, read against the model."""
