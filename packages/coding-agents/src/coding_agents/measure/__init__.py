"""Gathers the facts: what changed, what the checks did, and what their output says."""
