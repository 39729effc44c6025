"""`findfn train`."""

from argparse import Namespace
from dataclasses import fields
from importlib.util import find_spec

from findfn.parsing.errors import FindfnError


def corpus(args: Namespace) -> None:
    from findfn.training.build import build_corpus
    from findfn.training.sources import BUNDLED_MANIFEST

    manifest = args.manifest or (None if args.folders else BUNDLED_MANIFEST)
    build_corpus(args.corpus, manifest, args.folders, args.held_out)


def fit(args: Namespace) -> None:
    _require("torch", *(["transformers"] if args.start_from else []))
    from findfn.training.trainer import Recipe, Trainer

    recipe = Recipe(**{field.name: getattr(args, field.name) for field in fields(Recipe)})
    Trainer(args.corpus, args.folder, recipe).fit()


def export(args: Namespace) -> None:
    _require("torch", "onnx")
    from findfn.training import export

    export.export(args.folder, args.model)


def reranker(args: Namespace) -> None:
    _require("torch", "onnx", "transformers")
    from findfn.training.reranker import train_reranker

    train_reranker(args.corpus, args.folder, args.model, args.start_from)


def _require(*modules: str) -> None:
    for module in modules:
        if find_spec(module) is None:
            raise FindfnError(f"training needs {module}: install findfn with its train extra")
