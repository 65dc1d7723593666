"""Builds a task's receipt, measures it again, and reports on it."""
