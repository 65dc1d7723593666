"""What the plugins store, print and hand to each other, and the rules that both apply to it. No I/O."""
