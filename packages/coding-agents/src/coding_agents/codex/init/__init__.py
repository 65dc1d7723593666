"""What `init` writes: planned as a whole, tried on Codex, and then applied."""
