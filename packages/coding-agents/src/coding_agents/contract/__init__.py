"""Turns a brief, an order and flags into a task's terms and baseline."""
