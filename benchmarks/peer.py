"""Run by semble's own Python: index a folder, search it, and print its figures as JSON.

Arguments: the folder, findfn's model folder, and a scratch folder, in which it leaves `model`.
Queries come on stdin.
"""

import json
import os
import re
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
    pss = int(re.findall(r"\nPss: +(\d+)", Path("/proc/self/smaps_rollup").read_text())[0])
    figures = {"cold s": cold, "search ms": statistics.median(times)}
    print(json.dumps(figures | {"peak MB": peak, "idle PSS MB": pss * 1024 / 1e6}))


if __name__ == "__main__":
    main()
