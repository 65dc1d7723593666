"""What no snapshot shows: files that git ignores or would not commit, and what a check does out of sight."""
