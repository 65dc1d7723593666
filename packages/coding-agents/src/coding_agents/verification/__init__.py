"""`verify`: judges a change that has no task, and leaves no state."""
