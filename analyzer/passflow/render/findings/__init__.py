"""Findings in each output format, one format a file."""
