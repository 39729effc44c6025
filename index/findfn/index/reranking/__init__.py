"""The rerankers' vectors of units. Making one takes milliseconds, so most are made ahead, at idle."""
