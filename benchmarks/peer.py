"""Run by semble's own Python: index a folder, search it, and print the times as JSON.

Arguments: the folder, findfn's model folder, and a scratch folder. Queries come on stdin.
"""

import json
import os
import resource
import statistics
import sys
import time
from pathlib import Path


def write_stand_in(model: Path, folder: Path) -> None:
    """A model2vec folder of findfn's word vectors. It is as wide as semble's own, so as fast."""
    import numpy as np
    from model2vec import StaticModel
    from tokenizers import Tokenizer, models, normalizers, pre_tokenizers

    words = ["[UNK]", *(model / "vocabulary.txt").read_text("utf-8").split()[1:]]
    tokenizer = Tokenizer(models.WordPiece({word: at for at, word in enumerate(words)}))
    tokenizer.normalizer = normalizers.BertNormalizer()
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    vectors = np.load(model / "table.npy").astype(np.float32)
    StaticModel(vectors, tokenizer, normalize=True).save_pretrained(folder)


def main() -> None:
    root, model, scratch = map(Path, sys.argv[1:])
    os.environ["SEMBLE_CACHE_LOCATION"] = str(scratch / "cache")
    started = time.perf_counter()
    from semble import SembleIndex

    imported = time.perf_counter()
    write_stand_in(model, scratch / "model")
    started += time.perf_counter() - imported
    index = SembleIndex.from_path(root, model_path=str(scratch / "model"))
    cold, times = time.perf_counter() - started, []
    for query in json.load(sys.stdin):
        started = time.perf_counter()
        index.search(query)
        times.append(1000 * (time.perf_counter() - started))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6
    print(json.dumps({"cold s": cold, "peak MB": peak, "search ms": statistics.median(times)}))


if __name__ == "__main__":
    main()
