"""What runs from Codex's plugin cache before any dependency is installed. Standard library only."""
