"""The milestones of a plan: finding them, choosing one, and recording its outcome."""
