"""Runs checks in the copy: which may run there, how narrowly, for how long, and what is known already."""
