"""A short filter from examples: candidate operands, a search among them, and its result."""
