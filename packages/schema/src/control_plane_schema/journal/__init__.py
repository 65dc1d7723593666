"""Append-only, hash-chained records, and the folder that holds them."""
