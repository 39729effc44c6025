"""A project's dependencies: finding them on the disk, and indexing each version once."""
