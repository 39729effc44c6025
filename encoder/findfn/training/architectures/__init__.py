"""The networks that `findfn train fit` can train: a module for each, behind `Architecture`."""

from pkgutil import resolve_name
from typing import Any

from findfn.base.errors import FindfnError
from findfn.training.architectures.base import Architecture
from findfn.training.recipe import Recipe, check_option, flag

_CLASSES = {
    "conn": "conn.architecture:Conn",
    "tuned-conn": "conn.tuned:TunedConn",
    "codenn": "codenn:Codenn",
    "nbow": "baselines:Nbow",
    "cnn": "baselines:Cnn",
    "birnn": "baselines:BiRnn",
    "selfatt": "baselines:SelfAtt",
    "codebert": "graphcodebert:CodeBert",
    "graphcodebert": "graphcodebert:GraphCodeBert",
}


def architecture_named(name: str) -> type[Architecture]:
    if name not in _CLASSES:
        raise FindfnError(f"the architecture must be one of {', '.join(_CLASSES)}, not {name!r}")
    found: type[Architecture] = resolve_name(f"{__name__}.{_CLASSES[name]}")
    return found


def recipe_for(architecture: str, **options: Any) -> Recipe:
    """The architecture's defaults, under the options that are not None."""
    defaults = architecture_named(architecture).defaults
    given = {option: value for option, value in options.items() if value is not None}
    for option, value in given.items():
        if option not in (*defaults, "minutes", "seed"):
            raise FindfnError(f"{architecture} does not take {flag(option)}")
        check_option(option, value)
    # SelfAtt has eight heads, and CODEnn's other sizes are halves and quarters of it.
    if architecture != "conn" and given.get("dimension", 0) % 8:
        raise FindfnError(f"--dimension must be a multiple of 8 for {architecture}")
    return Recipe(architecture, **{**defaults, **given})
