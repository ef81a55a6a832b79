"""The answers of `passflow explain`. `asked.py` tells what was given, and who answers it."""
