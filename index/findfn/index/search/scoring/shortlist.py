"""What the cascade reads of a query's best candidates."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from findfn.index.search.scoring.scorer import Evidence
from findfn.index.storage.vectors import Floats
from findfn.index.storage.view import Ids, Mask
from findfn.parsing.unit import Kind

# Penalties are in log-odds. This one is set by hand, as no fitting query asks for tests.
UNWANTED_PENALTY = 6
# When a method and a type or value fit a query alike, most people want the method.
_NO_METHOD_PENALTY = 1.0
# Someone who searches a library wants something to call.
_PRIVATE_PENALTY = 4


class Shortlist(NamedTuple):
    """Each array has an entry for each candidate."""

    text: str
    evidence: Evidence
    kinds: NDArray[np.uint8]
    is_wanted: Mask
    # A number that the units of a file share.
    files: Ids
    # Each reranker's, of the candidates at some places.
    cosines: Callable[[Ids], list[Floats]]
    # Whether it is a library's, and not for the library's users.
    is_private: Mask

    @property
    def penalties(self) -> Floats:
        both = UNWANTED_PENALTY * ~self.is_wanted + _NO_METHOD_PENALTY * (self.kinds != Kind.METHOD)
        return np.asarray(both + _PRIVATE_PENALTY * self.is_private, np.float32)
