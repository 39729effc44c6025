"""Import lsprotocol in a tenth of the time.

attrs compiles methods for each of its 550 classes, of which a session uses a few dozen. Here a
class is finished when it is first used, which only the event loop's thread may do.
"""

from typing import Any

import attrs

_DEFINE = attrs.define
# Making an instance needs the first, and attrs and cattrs know a class by the second.
_TRIGGERS = ("__init__", "__attrs_attrs__")


def import_lsprotocol() -> None:
    """Call this before anything else imports it."""
    attrs.define = _define_later  # type: ignore[assignment]
    try:
        import lsprotocol.types  # noqa: F401
    finally:
        attrs.define = _DEFINE
    from lsprotocol import _hooks

    # Or else the converter would begin by using every class.
    _hooks._resolved_forward_references = True


def _define_later(cls: type) -> type:
    for name in _TRIGGERS:
        setattr(cls, name, _Trigger(name))
    return cls


class _Trigger:
    def __init__(self, name: str) -> None:
        self._name = name

    def __get__(self, instance: object, cls: type) -> Any:
        from lsprotocol.types import ALL_TYPES_MAP

        for name in _TRIGGERS:
            delattr(cls, name)
        # With slots, attrs would return another class.
        attrs.resolve_types(_DEFINE(cls, slots=False), ALL_TYPES_MAP, {})
        return getattr(cls if instance is None else instance, self._name)
