"""From what a user typed or pasted to the thing of the tree that it means."""
