"""A tree's bytes, from a folder or a git revision; the cache; safe writing."""
