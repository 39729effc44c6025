"""The stored form of the index, which a search reads in place."""
