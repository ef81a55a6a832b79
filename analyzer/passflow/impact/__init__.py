"""Who runs a piece of code, what a change to it does, and which tests to run."""
