"""The model card that an export carries."""

import shlex
from typing import Any


def model_card(state: dict[str, Any]) -> str:
    recipe, scores = state["recipe"], state.get("held_out_mrr", {})
    options = " ".join(
        f"--{key.replace('_', '-')} {shlex.quote(str(value))}"
        for key, value in recipe.items()
        if value is not None
    )
    trained = [project for project in state["data"] if not project["held_out"]]
    start = recipe["start_from"]
    rows = [
        f"| {p['name']} | {p['version']} | {p['licence']} | {p['pairs']:,} | "
        + (f"{scores[p['name']]:.3f} |" if p["name"] in scores else "|")
        for p in state["data"]
    ]
    lines = [
        "# findfn model",
        "",
        "A code encoder (CoNN) and a query encoder (DeNN) that share one table of "
        f"{len(state['vocabulary']):,} word vectors, {recipe['dimension']} wide. "
        "They are meant for finding methods from English descriptions, and know no other language.",
        "",
        "## Training",
        "",
        f"{state['epoch']} epochs over {sum(p['pairs'] for p in trained):,} pairs of a method and "
        f"a description, from {len(trained)} projects. A description is the first sentence of a doc, "
        "a comment taken out of the body, or a model-labelled query that the manifest names. "
        + (f"The table started from the word vectors of `{start}`." if start else ""),
        "",
        "```sh",
        "findfn train corpus CORPUS  # add folders or --manifest for other data than findfn's own",
        f"findfn train fit CORPUS RUN {options}",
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
