"""Keep a searchable index of the code under some folders."""
