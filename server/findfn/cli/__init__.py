"""The `findfn` command."""

VERSION = "0.2.1"
