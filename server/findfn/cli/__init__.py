"""The `findfn` command."""

VERSION = "0.1.0"
