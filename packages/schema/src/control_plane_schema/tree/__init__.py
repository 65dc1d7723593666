"""The content of a working tree, measured without writing anything."""
