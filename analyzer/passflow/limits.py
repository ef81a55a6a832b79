"""Sizes past which passflow refuses its input. Each is far above what real trees have."""

FILE_BYTES = 8 * 1024 * 1024
NESTING = 400
PASSES = 2_000
ORDERS = 10_000
