"""An idle process holds no pages of the files that it has mapped."""

import re
from pathlib import Path

from findfn.base import memory
from support.systems import linux_only


@linux_only
def test_mapped_pages_are_let_go_and_can_be_read_again(tmp_path):
    def resident_kilobytes():
        maps = Path("/proc/self/smaps").read_text().partition(str(path))[2]
        return int(re.search(r"Rss: +(\d+)", maps)[1])

    (path := tmp_path / "data").write_bytes(b"x" * 4_096_000)
    with path.open("rb") as file:
        data = memory.map_file(file.fileno())
    assert data.find(b"y") == -1
    assert resident_kilobytes() == 4000
    memory.release_memory()
    assert resident_kilobytes() == 0
    assert data[-1:] == b"x"
