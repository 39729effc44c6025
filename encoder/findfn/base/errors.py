"""The errors that findfn expects."""


class FindfnError(Exception):
    """A problem that the user can act on. The message names the cause."""


class SkippedFileError(FindfnError):
    """A file that cannot be indexed. The message is a reason that many files may share."""
