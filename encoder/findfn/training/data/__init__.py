"""Pairs of code and a description: where they come from, and how they are stored and read."""
