"""Gathers the facts: the files, the briefs, the runs of checks, and the receipts of coding tasks."""
