"""A cache for functions that are mapped over millions of words."""

from collections.abc import Callable
from typing import TypeVar

Key = TypeVar("Key")
Value = TypeVar("Value")

_LIMIT = 1 << 17


class _Memo(dict[Key, Value]):
    def __init__(self, function: Callable[[Key], Value]) -> None:
        self._function = function

    def __missing__(self, key: Key) -> Value:
        if len(self) >= _LIMIT:
            self.clear()
        value = self[key] = self._function(key)
        return value


def memoised(function: Callable[[Key], Value]) -> Callable[[Key], Value]:
    """Like `lru_cache`, but a hit is one dictionary lookup."""
    return _Memo(function).__getitem__
