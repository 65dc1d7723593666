"""Runs a task's formatters and checks, and judges each run."""
