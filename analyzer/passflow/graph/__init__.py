"""From the model to order, dependencies, state flow, what-if and diff."""
