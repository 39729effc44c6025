"""The model card that an export carries."""

import shlex
from collections.abc import Iterable
from typing import Any

from findfn.training.recipe import flag


def model_card(description: str, options: Iterable[str], state: dict[str, Any]) -> str:
    """`options` are those that the architecture takes."""
    recipe, scores = state["recipe"], state.get("held_out_mrr", {})
    command = " ".join(
        f"{flag(option)} {shlex.quote(str(recipe[option]))}"
        for option in ("architecture", *options, *["minutes"] * bool(recipe["minutes"]), "seed")
        if recipe[option] != ""
    )
    projects = state["survey"]["projects"]
    start = recipe["start_from"]
    rows = [
        f"| {p['name']} | {p['version']} | {p['licence']} | {p['pairs']:,} | "
        + (f"{scores[p['name']]:.3f} |" if p["name"] in scores else "|")
        for p in projects
    ]
    lines = [
        "# findfn model",
        "",
        f"{description} It is meant for finding code from English descriptions.",
        "",
        "## Training",
        "",
        (
            f"In {state['seconds'] / 60:.1f} minutes of processor time it"
            if state["seconds"]
            else "It"
        )
        + f" read {state['pairs_seen']:,} pairs of code and a description, from a corpus of "
        f"{sum(p['pairs'] for p in projects if not p['held_out']):,}."
        + (
            " Some descriptions are model-labelled queries."
            if "question" in state["survey"]["kinds"]
            else ""
        )
        + (f" These are the weights after epoch {state['kept_epoch']}." if scores else "")
        + (f" It started from `{start}`, whose licence applies to it too." if start else ""),
        "",
        "```sh",
        f"findfn train fit CORPUS RUN {command}",
        "findfn train export RUN MODEL",
        "```",
        "",
        "## Data",
        "",
        "A project with a score was held out of training. The score is the mean reciprocal rank of "
        "each method for its own doc sentence, among that project's documented methods, with docs hidden.",
        "",
        "| Project | Version | Licence | Pairs | Held-out MRR |",
        "|---|---|---|--:|--:|",
        *rows,
    ]
    return "\n".join(lines) + "\n"


def reranker_card(start_from: str, pairs: int) -> str:
    return (
        "# findfn reranker\n\n"
        f"`{start_from}`, fine-tuned on {pairs:,} pairs of a method and a description, in int8. "
        "The licence of that model applies to this one too. The pairs are the model-labelled "
        "questions and a sample of the doc sentences in the corpus that the CoNN's card lists.\n\n"
        f"```sh\nfindfn train reranker CORPUS RUN MODEL --start-from {shlex.quote(start_from)}\n```\n"
    )


def matcher_card(pairs: int) -> str:
    return (
        "# findfn matcher\n\n"
        "Word vectors and a small network that match a query's words with a unit's. The vectors "
        "started from the bundled CoNN's, so the licences on its card apply to this model too. It "
        f"read {pairs:,} pairs of code and a description from the corpus that that card lists: the "
        "model-labelled questions three times, and a sample of the doc sentences and comments.\n\n"
        "```sh\nfindfn train matcher CORPUS RUN MODEL\n```\n"
    )
