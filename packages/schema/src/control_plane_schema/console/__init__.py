"""What surrounds a command: who is calling, the error boundary, and printing the reply."""
