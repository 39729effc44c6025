"""What every other package may need: errors, worker processes and small helpers."""
