"""What GraphCodeBERT reads: code tokens, data-flow nodes, and which of them may see which."""

from collections.abc import Sequence
from itertools import accumulate, chain, islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from findfn.base.memo import memoised
from findfn.encoder.embedder import UnitText
from findfn.encoder.readers import TOKENIZER, Ids, Reader, ReadFile, load_tokenizer, tokens_of
from findfn.parsing.snippets.data_flow import data_flow

NODE_POSITION, PADDING_POSITION, FIRST_POSITION = 0, 1, 2
CODE_LENGTH, QUERY_LENGTH = 320, 128
_ROOM_FOR_NODES = 64


class GraphReader(Reader):
    """An input is the subwords, each node's first and past-last subword, and each edge's ends."""

    query_inputs = code_inputs = ("ids", "positions", "mask")

    def __init__(self, read: ReadFile, with_data_flow: bool) -> None:
        tokenizer = load_tokenizer(read(TOKENIZER))
        self._start, self._separator = tokenizer.encode("").ids
        # Code that spells a special token, such as the string "</s>", must not end the input.
        tokenizer.encode_special_tokens = True
        self._subwords = memoised(lambda text: tokenizer.encode(text, add_special_tokens=False).ids)
        self._with_data_flow = with_data_flow

    def query(self, text: str) -> Ids:
        subwords = self._subwords(text.encode(errors="replace").decode())[: QUERY_LENGTH - 2]
        return [self._start, *subwords, self._separator], [], [], [], []

    def code(self, unit: UnitText) -> Ids:
        tokens, snippet = tokens_of(unit)
        flow = data_flow(snippet) if snippet and self._with_data_flow else {}
        spelled = [
            self._subwords(f" {token}" if index else token) for index, token in enumerate(tokens)
        ]
        room = CODE_LENGTH - 2 - min(len(flow), _ROOM_FOR_NODES)
        ids = [self._start, *islice(chain.from_iterable(spelled), room), self._separator]
        nodes = {token: node for node, token in enumerate(islice(flow, CODE_LENGTH - len(ids)))}
        bounds = [min(at, len(ids) - 1) for at in accumulate(map(len, spelled), initial=1)]
        edges = [(nodes[a], nodes[b]) for a in nodes for b in flow[a] if b in nodes]
        return (
            ids,
            [bounds[token] for token in nodes],
            [bounds[token + 1] for token in nodes],
            [node for node, _ in edges],
            [source for _, source in edges],
        )

    def arrays(self, batch: Sequence[Ids]) -> list[NDArray[Any]]:
        """`mask[row, a, b]` says whether position `a` sees position `b`."""
        length = max(len(subwords) + len(starts) for subwords, starts, *_ in batch)
        ids = np.zeros((len(batch), length), np.int64)
        positions = np.full_like(ids, PADDING_POSITION)
        mask = np.zeros((len(batch), length, length), np.bool_)
        for row, (subwords, starts, ends, nodes, sources) in enumerate(batch):
            tokens, used, sees = len(subwords), len(subwords) + len(starts), mask[row]
            ids[row, :tokens] = subwords
            positions[row, :tokens] = np.arange(tokens) + FIRST_POSITION
            positions[row, tokens:used] = NODE_POSITION
            sees[:tokens, :tokens] = sees[[0, tokens - 1], :used] = True
            for node, (start, end) in enumerate(zip(starts, ends, strict=True), tokens):
                sees[node, start:end] = sees[start:end, node] = True
            sees[np.array(nodes, np.intp) + tokens, np.array(sources, np.intp) + tokens] = True
            # Softmax would make a position that sees nothing see everything, padding included.
            blind = np.flatnonzero(~sees.any(1))
            sees[blind, blind] = True
        return [ids, positions, mask]
