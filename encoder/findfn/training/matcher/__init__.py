"""`findfn train matcher`: word vectors and a small network that match a query word by word."""
