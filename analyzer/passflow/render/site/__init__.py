"""The documentation site, and the one self-contained page."""
