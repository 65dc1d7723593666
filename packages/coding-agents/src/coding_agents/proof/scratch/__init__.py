"""A copy of the work tree, outside it, in which commands run and write nothing back."""
