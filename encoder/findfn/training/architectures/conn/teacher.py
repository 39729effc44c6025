"""Start the embedding table from a pretrained encoder's view of each word."""

from collections.abc import Sequence

import torch
from torch import Tensor

from findfn.base.errors import FindfnError
from findfn.training.pretrained import load_pretrained
from findfn.training.progress import shown

_BATCH = 256


@torch.no_grad()
def word_vectors(model_name: str, vocabulary: Sequence[str], dimension: int) -> Tensor:
    """Unit vectors of each entry, embedded alone and reduced to `dimension`."""
    tokenizer, model = load_pretrained(model_name)
    words = [piece.removeprefix("##") for piece in vocabulary]
    # Words of like length share a batch.
    order = torch.tensor([len(ids) for ids in tokenizer(words)["input_ids"]]).argsort(stable=True)
    words = [words[index] for index in order.tolist()]
    rows = []
    for start in shown(range(0, len(words), _BATCH), "Word vectors"):
        batch = tokenizer(words[start : start + _BATCH], padding=True, return_tensors="pt")
        rows.append(model(**batch).last_hidden_state[:, 0])
    vectors = torch.cat(rows)[order.argsort()]
    vectors -= vectors.mean(0)
    left, spread, _ = torch.linalg.svd(vectors, full_matrices=False)
    if len(spread) < dimension:
        raise FindfnError(f"{model_name} gives {len(spread)} dimensions, fewer than {dimension}")
    # Halfway to whitening, so that a few directions do not make all words alike.
    return torch.nn.functional.normalize((left * spread.sqrt())[:, :dimension], dim=1)
