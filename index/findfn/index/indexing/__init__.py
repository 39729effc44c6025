"""Keep the index true to the files."""
