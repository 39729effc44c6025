"""What lies in a cache folder."""

from findfn.index.storage.array_file import ArrayFile
from findfn.index.storage.segment import Segment


def stored_text(cache):
    """Every byte, and what is compressed in them: of the files that nobody searches too."""
    parts = [file.read_bytes() for file in cache.rglob("*") if file.is_file()]
    for file in cache.glob("*/files-*.npy"):
        segment = Segment.load("", ArrayFile(file))
        parts += (repr(segment.unit(row)[0]).encode() for row in range(len(segment)))
    return b"".join(parts)
