"""The words for orders, standings, gaps and steps."""
