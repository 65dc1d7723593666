"""The plan: its form, its graph, and reading its file."""
