"""What a worker does with a batch of files."""

# The module that an indexing worker imports while it waits for its first batch.
BUILDER = f"{__name__}.builder"
