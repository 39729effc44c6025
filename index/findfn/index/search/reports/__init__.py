"""Searching with text that is too long to read as one description, such as a bug report."""
