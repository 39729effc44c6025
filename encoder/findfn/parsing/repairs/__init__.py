"""Valid code that a grammar misreads, rewritten so that it reads right."""
