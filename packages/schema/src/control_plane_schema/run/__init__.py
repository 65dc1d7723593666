"""Runs checks, and ties each result to the tree that it was obtained on."""
