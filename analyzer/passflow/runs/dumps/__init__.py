"""The graphs that a compile dumps around each pass, and what differs between two."""
