"""What the server's and the command's processes take of the machine, and how workers fail."""

import os
import signal
import subprocess
from contextlib import closing
from pathlib import Path

import pytest

from findfn.base.pool import Pool
from support.files import FINDFN, SHOP, eventually, function, write
from support.index import contents, opened
from support.stress import children
from support.systems import linux_only
from support.wire import wired

resource = pytest.importorskip("resource")
pytestmark = linux_only


def test_changes_of_settings_and_folders_leak_nothing(root, tmp_path):
    write(root, SHOP)
    other = [{"uri": (tmp_path / "other").as_uri(), "name": "other"}]
    write(tmp_path / "other", {"a.py": function("alpha")})
    with wired() as wire:
        wire.start(root)
        pid = wire.process.pid

        def use_after(changes):
            for n in changes:
                if n % 2:
                    method, params = "Configuration", {"settings": {"findfn": {"workers": n}}}
                else:
                    event = {"added": other * (n % 4 == 0), "removed": other * (n % 4 == 2)}
                    method, params = "WorkspaceFolders", {"event": event}
                wire.send({"method": f"workspace/didChange{method}", "params": params})
                wire.ready()
                assert wire.ask("findfn/search", {"query": "send an email"})["result"]
            pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
            counts = (len(os.listdir(f"/proc/{pid}/{part}")) for part in ("task", "fd"))
            return pages * resource.getpagesize() >> 20, *counts

        before, after = use_after(range(4)), use_after(range(4, 24))
    megabytes, threads, files = (new - old for old, new in zip(before, after, strict=True))
    assert megabytes < 30
    assert threads < 6
    assert files < 10


@pytest.mark.parametrize("name", ["SIGHUP", "SIGSEGV", "SIGABRT"])
def test_a_worker_that_dies_while_idle_costs_no_file(root, name):
    write(root, {"a.py": function("alpha")})
    others = set(children(os.getpid()))
    with opened(root) as workspace:
        (worker,) = set(children(os.getpid())) - others
        resource.prlimit(worker, resource.RLIMIT_CORE, (0, 0))
        # Stopped, it takes the signal only once it has been sent the next file.
        os.kill(worker, signal.SIGSTOP)
        eventually(lambda: "stopped" in Path(f"/proc/{worker}/status").read_text(), True)
        os.kill(worker, getattr(signal, name))
        write(root, {"b.py": function("beta")})
        workspace.inbox.changed([str(root / "b.py")])
        assert not workspace.wait_until_ready(0.2)
        os.kill(worker, signal.SIGCONT)
        assert workspace.wait_until_ready(60)
        assert contents(workspace) == ["a.py:alpha", "b.py:beta"]


def test_a_worker_that_ended_as_if_timed_out_while_idle_costs_no_item():
    others = set(children(os.getpid()))
    with closing(Pool(1)) as pool:
        pool.submit(list, []).result()
        (worker,) = set(children(os.getpid())) - others
        os.kill(worker, signal.SIGPROF)
        os.waitid(os.P_PID, worker, os.WEXITED | os.WNOWAIT)
        assert pool.submit(list, ["item"]).result() == ["item"]


def test_a_resting_pool_keeps_one_worker_warm_for_the_next_save():
    others = set(children(os.getpid()))
    with closing(Pool(2)) as pool:
        pool.rest(list)
        eventually(lambda: len(set(children(os.getpid())) - others), 1)


def priorities(pid):
    try:
        return {os.getpriority(os.PRIO_PROCESS, worker) for worker in children(pid)}
    except ProcessLookupError:
        return set()


def test_only_the_servers_workers_give_way_to_other_programs(root):
    write(root, SHOP)
    usual, seen = os.nice(0), set()
    with subprocess.Popen([FINDFN, "search", "x"], cwd=root, stdout=subprocess.DEVNULL) as command:
        while command.poll() is None:
            seen |= priorities(command.pid)
    assert seen == {usual}
    with wired() as wire:
        wire.start(root)
        # The workers that started with the server end here.
        params = {"settings": {"findfn": {"workers": 1}}}
        wire.send({"method": "workspace/didChangeConfiguration", "params": params})
        write(root, {"new.py": function("new")})
        eventually(lambda: wire.ready()["methods"], 5)
        assert priorities(wire.process.pid) == {min(usual + 10, 19)}
