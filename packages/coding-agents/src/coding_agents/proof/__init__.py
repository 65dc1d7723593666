"""Finds out whether the tests would notice a change, and raises doubts where they would not."""
