"""The `findfn` command."""

VERSION = "0.4.0"
