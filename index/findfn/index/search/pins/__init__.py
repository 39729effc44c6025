"""What a query points at outright: a name, a file, a phrase, a frame. These come first."""
