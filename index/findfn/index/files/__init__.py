"""Which files belong in the index, and when they change."""
