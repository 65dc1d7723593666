"""What `doctor` looks at. Each check adds facts and gaps to one reply."""
