"""Agentic Runner: one job with several outputs and owners."""

__version__ = "0.2.0"
