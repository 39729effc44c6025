"""Tiny data and tiny pretrained encoders."""

import itertools
import json
import string
from pathlib import PurePosixPath

from findfn.encoder.readers import texts_of
from findfn.parsing.files import parse_file
from support.files import run_findfn, write

# Code and docs share no word, so a model can only succeed by learning.
VERBS = {"load": "fetches", "drop": "erases", "dump": "prints", "scan": "inspects"}
NOUNS = {"cfg": "settings", "usr": "person", "img": "picture", "pkg": "parcel", "msg": "letter"}
_MORE_NOUNS = {"dir": "folder", "pwd": "secret", "doc": "paper", "req": "demand", "tbl": "grid"}
FUNCTIONS = {
    f"It {VERBS[verb]} one {meaning}": f"def {verb}_{noun}(key):\n    {noun}.{verb}(key)\n"
    for verb, (noun, meaning) in zip(itertools.cycle(VERBS), (NOUNS | _MORE_NOUNS).items())
}
DOCUMENTED = "".join(
    f'def {verb}_{noun}(key):\n    """It {VERBS[verb]} one {NOUNS[noun]}."""\n    {noun}s.{verb}(key)\n'
    for verb, noun in itertools.product(VERBS, NOUNS)
)
RUBY = {
    "send an email receipt": "def send_receipt(order)\n  Mailer.deliver(order.email)\nend",
    "hash a password with salt": "def hash_password(text, salt)\n  Digest.hexdigest(text + salt)\nend",
    "shrink a picture": "def resize_image(image)\n  image.scale(0.5)\nend",
    # Only its comment would give it away.
    "count the zebras": "def f(x)\n  # count the zebras\n  x.y\nend",
}
QUERY = "erases one picture"


def first_hit(root, query, model):
    """The name that `findfn search` puts first among the `DOCUMENTED` functions, less their docs."""
    write(root, {"a.py": "".join(x for x in DOCUMENTED.splitlines(True) if '"""' not in x)})
    result = run_findfn(root, "search", query, "--model", model, "--ranker", "semantic")
    assert result.returncode == 0, result.stderr
    return result.stdout.splitlines()[0].split()[-1]


def inputs_of(embedder, text, path="a.py"):
    """For each unit of a file."""
    units = parse_file(PurePosixPath(path), text.encode()).units
    return list(map(embedder.read, texts_of(path, text, units)))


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


def write_beir(folder, documents=RUBY):
    """Each query's answer is the document beside it."""
    for name, texts in (("corpus", documents.values()), ("queries", [*documents, "never judged"])):
        rows = ({"_id": f"{name[0]}{n}", "text": text} for n, text in enumerate(texts))
        write_rows(folder / f"{name}.jsonl", rows)
    judged = "".join(f"q{n}\tc{n}\t1\n" for n in range(len(documents)))
    (folder / "qrels.tsv").write_text(f"query-id\tcorpus-id\tscore\n{judged}q0\tc1\t0\n")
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


def write_bert(folder, **sizes):
    """A BERT with random weights that knows whole words, for the reranker to start from."""
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *VERBS, *NOUNS]
    words += [*VERBS.values(), *NOUNS.values()]
    torch.manual_seed(1)
    bert = BertModel(BertConfig(vocab_size=len(words), **sizes)).eval()
    bert.save_pretrained(folder)
    BertTokenizer({word: index for index, word in enumerate(words)}).save_pretrained(folder)
    return bert
