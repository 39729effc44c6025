"""`findfn train export`: write a run as a model folder."""

from pathlib import Path

from findfn.encoder import folder as files
from findfn.training.card import model_card
from findfn.training.checkpoint import load_result


def export(run: Path, folder: Path) -> None:
    files.require_empty(folder)
    network, state = load_result(run)
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in network.files.items():
        (folder / name).write_bytes(text.encode())
    network.write_graphs(folder)
    (folder / files.CARD).write_text(
        model_card(network.description, network.defaults, state), "utf-8"
    )
    files.write_config(folder, network.exported_as, network.dimension)
