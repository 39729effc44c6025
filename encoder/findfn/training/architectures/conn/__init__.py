"""findfn's own code encoder (CoNN) and query encoder (DeNN)."""
