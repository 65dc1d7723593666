"""Coding Agents: one coding task, from a brief to a measured receipt."""

__version__ = "0.2.0"
NAME = "coding-agents"
