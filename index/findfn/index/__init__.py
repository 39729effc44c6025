"""Keep a searchable index of the methods under some folders."""
