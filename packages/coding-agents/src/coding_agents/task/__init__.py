"""A task's records, its state, and the rules that judge it. No I/O."""
