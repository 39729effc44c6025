"""Load an encoder by hub name or from a folder."""

from typing import Any

from transformers import AutoModel, AutoTokenizer

from findfn.base.errors import FindfnError


def load_pretrained(name: str) -> tuple[Any, Any]:
    """The tokenizer and the model."""
    try:
        return AutoTokenizer.from_pretrained(name), AutoModel.from_pretrained(name).float().eval()
    except (OSError, ValueError) as error:
        raise FindfnError(f"cannot load {name}: {error}") from error
