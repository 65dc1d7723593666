"""Writes each owner's order. An order, once written, never changes."""
