"""Source text to methods: what training and indexing both see of a file."""
