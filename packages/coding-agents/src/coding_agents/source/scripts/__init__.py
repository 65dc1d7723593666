"""Reads what a check really runs: its shell line, and the scripts behind it."""
