"""Build a corpus, train the CoNN and DeNN, and export them. Needs the `train` extra."""
