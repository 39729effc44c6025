"""The `findfn` command."""

VERSION = "0.5.0"
