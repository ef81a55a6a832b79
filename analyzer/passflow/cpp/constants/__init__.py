"""Evaluates a few functions exactly: constants, helpers, loops and the lists they build."""
