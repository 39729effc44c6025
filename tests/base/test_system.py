"""Workers, and the calls that each system has its own way of making."""

import os
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest

from findfn.base.pool import Crash, Pool
from findfn.base.system import file_stamp, is_running
from support.steps import run

ONE_CORE = {
    "linux": "os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])",
    "win32": "ctypes.windll.kernel32.SetProcessAffinityMask(ctypes.c_void_p(-1), ctypes.c_size_t(1))",
}


@pytest.fixture
def run_in_a_worker(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[1]), prepend=os.pathsep)
    with closing(Pool(1)) as pool:
        yield lambda step: pool.submit(run, [step]).result(60)[0]


@pytest.mark.skipif(sys.platform not in ONE_CORE, reason="needs CPU affinity")
def test_the_number_of_workers_follows_the_affinity():
    ask = "from findfn.base.pool import default_size; print(default_size())"
    program = f"import ctypes, os; {ONE_CORE[sys.platform]}; {ask}"
    assert int(subprocess.check_output([sys.executable, "-c", program])) == 1


def test_a_file_is_charged_for_processor_time_alone(run_in_a_worker):
    assert run_in_a_worker("time.sleep(2)") == "time.sleep(2)"
    assert run_in_a_worker("while True: pass") == Crash("parser timed out")
    assert run_in_a_worker("import faulthandler; faulthandler._sigsegv()") == Crash(
        "parser crashed"
    )


def test_a_worker_that_is_killed_once_costs_no_file(run_in_a_worker, tmp_path):
    # On Windows this is the status that `taskkill` gives, and elsewhere SIGHUP.
    mark = str(tmp_path / "killed")
    kill = "ctypes.windll.kernel32.TerminateProcess(ctypes.c_void_p(-1), 1)"
    kill = kill if sys.platform == "win32" else "os.kill(os.getpid(), 1)"
    step = f"import ctypes, os\nif not os.path.exists({mark!r}): os.mkdir({mark!r}); {kill}"
    assert run_in_a_worker(step) == step


def test_a_worker_can_ask_what_stdin_is_while_it_waits_for_work(run_in_a_worker):
    """As a DLL does that is being loaded. On Windows it would wait behind the read."""
    step = "import os; time.sleep(0.2); assert os.read(0, 1) == b''"
    assert run_in_a_worker(step) == step


def test_a_stamp_shows_an_edit_that_keeps_the_size_and_restores_the_time(root):
    (file := root / "a.py").write_text("one")
    before, status = file_stamp(str(file)), file.stat()
    time.sleep(0.05)
    file.write_text("two")
    os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))
    after = file_stamp(str(file))
    assert after[:2] == before[:2] == (3, status.st_mtime_ns)
    assert before[2] < after[2] <= time.time_ns() + 10**9


def test_whether_a_process_runs():
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as process:
        assert is_running(process.pid)
        process.communicate(b"\n")
        assert not is_running(process.pid)
