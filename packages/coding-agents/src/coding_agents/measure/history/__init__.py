"""What git's history says: whose a commit is, and where a task lives."""
