"""Read what a check printed."""
