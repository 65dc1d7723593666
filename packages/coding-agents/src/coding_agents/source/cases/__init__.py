"""Reads the test cases that a file defines."""
