"""Kills, damaged caches and full disks."""

import os
import shutil
import signal
import stat
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from client import Client
from findfn.base.errors import FindfnError
from findfn.encoder.folder import BUNDLED
from findfn.index.storage.cache import prune_unused_stores
from support.files import FINDFN, SHOP, eventually, function, run_findfn, write
from support.index import opened
from support.stress import Stress, children, is_running
from support.systems import linux_only, posix_only


@pytest.fixture(autouse=True)
def findfn_on_the_path(monkeypatch):
    monkeypatch.setenv("PATH", str(Path(FINDFN).parent), prepend=os.pathsep)


@pytest.mark.parametrize(
    ("fault", "variable"),
    [("kill_something", "STRESS_KILLS"), ("damage_the_cache", "STRESS_DAMAGES")],
)
@linux_only
def test_stress(root, cache, fault, variable):
    with closing(Stress(root, cache, seed=1)) as stress:
        stress.check()
        for _ in range(int(os.environ.get(variable, 6))):
            getattr(stress, fault)()


def test_a_read_only_cache_gets_a_clear_message(root, cache):
    write(root, SHOP)
    cache.mkdir(mode=0o500)
    result = run_findfn(root, "search", "anything", as_user=True)
    assert result.returncode == 2
    assert result.stderr.startswith(f"findfn: cannot write the index in {cache}")


@posix_only
def test_a_full_cache_gets_a_clear_message_and_recovers(root):
    import resource

    write(root, {"a.py": "".join(function(f"step_{n}") for n in range(500))})

    def allow_only_small_files():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (60_000, 60_000))

    result = run_findfn(root, "index", preexec_fn=allow_only_small_files)
    assert result.returncode == 2
    assert "the disk is not full" in result.stderr
    assert "500 methods" in run_findfn(root, "index").stdout


@posix_only
def test_only_its_owner_can_read_the_cache(root, cache):
    write(root, SHOP)
    run_findfn(root, "index", umask=0, check=True)
    modes = {path.name[:5]: stat.S_IMODE(path.stat().st_mode) for path in cache.rglob("*")}
    assert modes == {"proje": 0o700, "files": 0o600, "graph": 0o600}


def test_only_our_own_unused_folders_are_pruned(root, cache):
    write(root, SHOP)
    run_findfn(root, "index", check=True)
    (current,) = cache.iterdir()
    for name in (f"old-{'0' * 16}-{'1' * 16}", "photos"):
        (cache / name).mkdir()
        os.utime(cache / name, (0, 0))
    prune_unused_stores()
    assert set(cache.iterdir()) == {current, cache / "photos"}


@pytest.mark.parametrize("how", ["stdin closes", "editor dies"])
@linux_only
def test_the_server_and_its_workers_end_with_the_editor(root, cache, how, monkeypatch):
    write(root, SHOP)
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as editor:
        with monkeypatch.context() as patch:
            patch.setattr(os, "getpid", lambda: editor.pid)
            client = Client(root, cache)
        client.wait_until_ready()
        workers = children(client.process.pid)
        assert workers
        if how == "stdin closes":
            client.process.stdin.close()
        else:
            editor.kill()
            editor.wait()
        client.process.wait(30)
        editor.kill()
    eventually(lambda: list(filter(is_running, workers)), [])


def test_a_model_that_is_replaced_under_a_running_index_is_never_mixed_in(root, tmp_path):
    model = shutil.copytree(BUNDLED, tmp_path / "model")
    with opened(root, model=model) as workspace:
        shutil.copytree(
            Path(__file__).parents[2] / "data/model-format-1", model, dirs_exist_ok=True
        )
        write(root, SHOP)
        workspace.reread()
        with pytest.raises(FindfnError, match="replaced while it ran"):
            workspace.wait_until_ready(60)
