"""Resuming, budgets, and several processes."""

import socket
import subprocess
import sys

import pytest
import torch

from findfn.base.errors import FindfnError
from findfn.training.architectures import codenn, recipe_for
from findfn.training.checkpoint import load_checkpoint, load_result
from findfn.training.trainer import Trainer
from support.training import write_published

SIZES = {"vocabulary": 200, "dimension": 16, "batch_size": 8}


@pytest.fixture
def data(tmp_path):
    return write_published(tmp_path / "data")


def watch_steps(trainer, stop_at=None):
    """The examples of each step, as it is taken."""
    steps, loss = [], trainer.network.loss

    def watched(examples, chance):
        steps.append(examples)
        if len(steps) == stop_at:
            raise KeyboardInterrupt
        return loss(examples, chance)

    trainer.network.loss = watched
    return steps


def weights_in(run):
    return load_checkpoint(run)[0].state_dict()


@pytest.mark.parametrize(
    "recipe",
    [recipe_for("selfatt", epochs=2, **SIZES), recipe_for("conn", table_epochs=1, **SIZES)],
    ids=lambda recipe: recipe.architecture,
)
def test_a_run_stopped_at_every_step_ends_with_the_same_weights(data, tmp_path, recipe):
    Trainer(data, tmp_path / "whole", recipe).fit()
    for _ in range(3):
        trainer = Trainer(data, tmp_path / "broken", recipe)
        steps = watch_steps(trainer, stop_at=2)
        with pytest.raises(KeyboardInterrupt):
            trainer.fit(checkpoint_seconds=-1)
        assert len(steps) == 2
    assert load_checkpoint(tmp_path / "broken")[1]["pairs_seen"] == 15
    Trainer(data, tmp_path / "broken", recipe).fit()
    torch.testing.assert_close(weights_in(tmp_path / "broken"), weights_in(tmp_path / "whole"))


def test_a_run_does_not_resume_with_other_options_or_data(data, tmp_path):
    Trainer(data, tmp_path / "run", recipe_for("nbow", **SIZES))
    with pytest.raises(FindfnError, match="other options or data"):
        Trainer(data, tmp_path / "run", recipe_for("cnn", **SIZES))
    (data / "train.jsonl").write_text((data / "train.jsonl").read_text().replace("cfg", "ini"))
    with pytest.raises(FindfnError, match="other options or data"):
        Trainer(data, tmp_path / "run", recipe_for("nbow", **SIZES))


def test_minutes_end_a_run_for_good_and_the_best_epoch_is_kept(data, tmp_path, monkeypatch):
    clock = iter(range(0, 1000, 10))
    scores = iter([0.2, 0.9, 0.5])
    with monkeypatch.context() as patch:
        patch.setattr("time.process_time", lambda: next(clock))
        patch.setattr(Trainer, "score", lambda _: {"valid.jsonl": next(scores)})
        for _ in range(2):
            Trainer(data, tmp_path / "run", recipe_for("nbow", minutes=0.8, **SIZES)).fit()
    network, state = load_result(tmp_path / "run")
    assert (state["seconds"], state["pairs_seen"], state["kept_epoch"]) == (50, 25, 2)
    name = "code_network.embedding.weight"
    assert not network.state_dict()[name].equal(weights_in(tmp_path / "run")[name])


def test_two_processes_take_the_mean_of_their_gradients(data, tmp_path, monkeypatch):
    """Each takes one of an epoch's two batches, so one process can work out what they must reach."""
    options = "--architecture codenn --vocabulary 200 --dimension 16 --batch-size 8 --epochs 1"
    torchrun = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2"]
    command = [*torchrun, "--master-addr=127.0.0.1", f"--master-port={free_port()}", "--no-python"]
    # Without dropout, whose random numbers one process could not repeat.
    monkeypatch.setattr(codenn, "_DROPOUT", 0)
    script = f"import {codenn.__name__} as c, findfn.cli.main as m; c._DROPOUT = 0; exit(m.main())"
    command += [
        sys.executable,
        "-c",
        script,
        "train",
        "fit",
        data,
        tmp_path / "team",
        *options.split(),
    ]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    assert result.stderr.count("epoch 1:") == 1

    recipe = recipe_for("codenn", epochs=1, **SIZES)
    watched, fresh = (Trainer(data, tmp_path / name, recipe) for name in ("watched", "fresh"))
    batches = watch_steps(watched)
    watched.fit()
    network, optimiser = fresh.network.train(), fresh.network.optimiser()
    for examples in batches:
        (network.loss(examples, None) / 2).backward()
    optimiser.step()
    team, state = load_checkpoint(tmp_path / "team")
    assert state["pairs_seen"] == 10 and len(batches) == 2
    torch.testing.assert_close(
        state["optimiser"]["state"], optimiser.state_dict()["state"], atol=1e-7, rtol=1e-4
    )
    torch.testing.assert_close(team.state_dict(), network.state_dict())


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


@pytest.mark.parametrize(
    ("architecture", "options", "message"),
    [
        ("lstm", {}, "must be one of"),
        ("codenn", {"start_from": "x"}, "codenn does not take --start-from"),
        ("conn", {"epochs": 3}, "conn does not take --epochs"),
        ("nbow", {"minutes": float("nan")}, "--minutes must be a number above 0"),
        ("selfatt", {"dimension": 30}, "multiple of 8"),
    ],
)
def test_a_wrong_option_is_named(architecture, options, message):
    with pytest.raises(FindfnError, match=message):
        recipe_for(architecture, **options)
