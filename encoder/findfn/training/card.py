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
        f"the first sentence of its doc, from {len(trained)} projects. "
        + (f"The table started from the word vectors of `{start}`." if start else ""),
        "",
        "```sh",
        f"findfn train fit CORPUS RUN {options}",
        "findfn train export RUN MODEL",
        "```",
        "",
        "## Data",
        "",
        "A project with a score was held out of training. The score is the mean reciprocal rank of "
        "each method for its own description, among all of that project's pairs, with docs hidden.",
        "",
        "| Project | Version | Licence | Pairs | Held-out MRR |",
        "|---|---|---|--:|--:|",
        *rows,
    ]
    return "\n".join(lines) + "\n"
