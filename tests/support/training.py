"""Tiny data and tiny pretrained encoders."""

import itertools
import json
import string

# Code and docs share no word, so a model can only succeed by learning.
VERBS = {"load": "fetches", "drop": "erases", "dump": "prints", "scan": "inspects"}
NOUNS = {"cfg": "settings", "usr": "person", "img": "picture", "pkg": "parcel", "msg": "letter"}
_MORE_NOUNS = {"dir": "folder", "pwd": "secret", "doc": "paper", "req": "demand", "tbl": "grid"}
FUNCTIONS = {
    f"It {VERBS[verb]} one {meaning}": f"def {verb}_{noun}(key):\n    {noun}.{verb}(key)\n"
    for verb, (noun, meaning) in zip(itertools.cycle(VERBS), (NOUNS | _MORE_NOUNS).items())
}


def write_rows(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), "utf-8")


def row(number, description, code):
    url = f"https://example.com/blob/1/a.py#L{number}"
    return {"url": url, "original_string": code, "docstring_tokens": description.split()}


def write_published(folder, functions=FUNCTIONS):
    """As published, the queries have no code, and the codebase has no descriptions."""
    rows = [row(number, *pair) for number, pair in enumerate(functions.items())]
    write_rows(folder / "train.jsonl", rows)
    write_rows(folder / "codebase.jsonl", [{**each, "docstring_tokens": []} for each in rows])
    for split in ("valid", "test"):
        write_rows(folder / f"{split}.jsonl", [{**each, "original_string": ""} for each in rows])
    return folder


def write_encoder(folder, kind, layers=2):
    """A RoBERTa or a BERT with random weights, in the files that a hub model has."""
    import torch
    import transformers
    from tokenizers import ByteLevelBPETokenizer

    if kind == "roberta":
        pieces = ByteLevelBPETokenizer()
        special = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]
        pieces.train_from_iterator(
            itertools.chain(*FUNCTIONS.items()), 400, special_tokens=special, show_progress=False
        )
        pieces.save_model(str(folder))
        tokenizer = transformers.RobertaTokenizer.from_pretrained(folder)
    else:
        words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *VERBS.values(), *NOUNS.values()]
        words += [mark + letter for mark in ("", "##") for letter in string.ascii_lowercase]
        tokenizer = transformers.BertTokenizer({word: at for at, word in enumerate(words)})
    sizes = {"hidden_size": 64, "intermediate_size": 32, "num_attention_heads": 2}
    config = transformers.AutoConfig.for_model(
        kind, vocab_size=len(tokenizer), num_hidden_layers=layers, initializer_range=0.1, **sizes
    )
    torch.manual_seed(0)
    transformers.AutoModel.from_config(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return str(folder)
