"""A job's receipt, and the report that is made from it."""
