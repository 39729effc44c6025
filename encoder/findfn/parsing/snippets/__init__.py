"""Code apart from its file, and its data flow, for the published systems."""
