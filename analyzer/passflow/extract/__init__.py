"""PyPTO's facts, from a tree's bytes and from what `cpp` makes of them."""
