"""Named numbers about each candidate, which the cascade turns into scores."""
