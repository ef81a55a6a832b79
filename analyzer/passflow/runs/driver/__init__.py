"""Running the user's own compile: once, or until the pass at fault is found."""
