"""`findfn train`."""

from argparse import Namespace
from dataclasses import fields
from importlib.util import find_spec

from findfn.base.errors import FindfnError
from findfn.base.logs import printable


def corpus(args: Namespace) -> None:
    from findfn.training.data.build import build_corpus
    from findfn.training.data.sources import BUNDLED_MANIFEST

    manifest = args.manifest or (None if args.folders else BUNDLED_MANIFEST)
    build_corpus(args.corpus, manifest, args.folders, args.held_out)


def fit(args: Namespace) -> None:
    _require_extra()
    from findfn.training.architectures import recipe_for
    from findfn.training.recipe import Recipe
    from findfn.training.trainer import Trainer

    recipe = recipe_for(**{field.name: getattr(args, field.name) for field in fields(Recipe)})
    Trainer(args.corpus, args.folder, recipe).fit()


def tune(args: Namespace) -> None:
    _require_extra()
    from findfn.training import tuning
    from findfn.training.architectures import recipe_for

    options = ("epochs", "learning_rate", "start_from", "seed")
    recipe = recipe_for("tuned-conn", **{option: getattr(args, option) for option in options})
    outcome = tuning.tune(args.workspace, args.model, recipe)
    print(
        f"Trained on {outcome.trained_pairs:,} pairs. MRR on {outcome.held_out_docs:,} held-out "
        f"docs: {outcome.mrr_before:.3f} before, {outcome.mrr_after:.3f} after."
    )
    if outcome.mrr_after > outcome.mrr_before:
        print(
            f"To use it, give {printable(str(args.model))} as --model, or as the editor's model setting."
        )
    else:
        print("That is no gain, so keep the model that it started from.")


def export(args: Namespace) -> None:
    _require_extra()
    from findfn.training import export

    export.export(args.folder, args.model)


def reranker(args: Namespace) -> None:
    _require_extra()
    from findfn.training.reranker.fitting import train_reranker

    train_reranker(args.corpus, args.folder, args.model, args.start_from)


def matcher(args: Namespace) -> None:
    _require_extra()
    from findfn.training.matcher.fitting import train_matcher

    train_matcher(args.corpus, args.folder, args.model)


def _require_extra() -> None:
    for module in ("torch", "onnx", "transformers"):
        if find_spec(module) is None:
            raise FindfnError(f"training needs {module}: install findfn with its train extra")
