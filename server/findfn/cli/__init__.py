"""The `findfn` command."""

VERSION = "0.3.0"
