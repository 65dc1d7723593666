"""A job: its records, its state, and every rule about it. Nothing here does I/O."""
