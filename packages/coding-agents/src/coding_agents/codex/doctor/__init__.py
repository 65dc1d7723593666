"""What `doctor` looks at. Each section adds lines and gaps to one diagnosis; `checkup` lists them."""
