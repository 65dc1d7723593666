"""What is tried in the copy, one experiment a file. `sequence.py` has their order."""
