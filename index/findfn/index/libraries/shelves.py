"""Libraries in the groups that a search opens together.

A search pays for each segment, and a project may have a thousand small libraries. So those are also
kept joined, some dozens to a segment.
"""

import marshal
import zlib
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from xxhash import xxh3_128_hexdigest

from findfn.index.libraries.installed import Installed, part_of
from findfn.index.storage.cache import library_store, mark_used
from findfn.index.storage.segment import Segment
from findfn.index.storage.view import Part

_SMALL_BYTES = 1_000_000
_FEW, _ON_A_SHELF = 8, 32


class Shelf:
    def __init__(self, members: list[Installed], version: str) -> None:
        self.members = members
        # Marshal's format 2 writes equal values alike, whether or not they are one object.
        digest = xxh3_128_hexdigest(marshal.dumps([each.stamps for each in members], 2))
        self.name = digest, *(each.home for each in members)
        self._pack = library_store(Path("joined", digest), version) if members[1:] else None
        self.parts: list[Part] = []
        # The files that are still to be indexed.
        self.missing: dict[Installed, list[str]] = {}

    @property
    def folders(self) -> list[Path]:
        stores = (self._pack, *(each.store for each in self.members))
        return [store.folder for store in stores if store]

    def open(self) -> None:
        """Take up what the cache has."""
        mark_used(self.folders)
        if self._open_pack():
            self.missing = {}
            return
        for each in self.members:
            each.store.refresh()
        self.missing = {each: paths for each in self.members if (paths := each.missing())}
        self.parts = [part for each in self.members for part in each.parts()]
        if self._pack and self.parts and not self.missing:
            self._pack.write(Segment.merge([(p.segment, p.live_files) for p in self.parts]))
            if self._open_pack():
                # Each open segment takes file descriptors.
                for each in self.members:
                    each.store.close()

    def _open_pack(self) -> bool:
        if not self._pack:
            return False
        self._pack.refresh()
        homes = {each.key: each.home for each in self.members}
        for segment in self._pack.segments()[-1:]:
            self.parts = [part_of(segment, np.ones(len(segment.versions), bool), homes)]
            return True
        return False


def shelves_of(libraries: Sequence[Installed], version: str) -> list[Shelf]:
    """Direct dependencies come first, and among them those that are soonest done."""
    small = {e for e in libraries if e.size <= _SMALL_BYTES and not e.library.is_editable}
    count = 1 << (len(small) // _ON_A_SHELF).bit_length()
    groups = defaultdict[object, list[Installed]](list)
    for each in libraries:
        # By a hash of the name, so that a new dependency changes one shelf.
        number = zlib.crc32(each.library.name.encode(errors="replace")) % count
        is_joined = each in small and len(small) > _FEW
        groups[(each.library.is_direct, number) if is_joined else each].append(each)

    def urgency(group: list[Installed]) -> tuple[bool, int]:
        return not group[0].library.is_direct, max(each.size for each in group)

    return [Shelf(group, version) for group in sorted(groups.values(), key=urgency)]
