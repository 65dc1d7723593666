"""A task as people read it: one `Report`, and a renderer for each format."""
