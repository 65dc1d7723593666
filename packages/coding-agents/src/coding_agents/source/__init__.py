"""Reads code and scripts, without running them."""
