"""Rewrites of an operand into what its author meant. Each may change verdicts."""
