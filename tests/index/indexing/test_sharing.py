"""One index for a repository, whichever folder and however many processes."""

import json
import signal
import subprocess

import pytest

from support.files import FINDFN, SHOP, eventually, function, git, write
from support.index import contents, opened, search
from support.systems import posix_only


@pytest.fixture
def repository(root):
    write(root, SHOP | {"auth/tokens/jwt.py": function("sign"), ".gitignore": "build/\n"})
    git(root, "init")
    return root


def test_a_subfolder_reuses_the_index_and_shows_its_own_hits(repository):
    with opened(repository):
        pass
    with opened(repository / "auth", fill_graph=True) as workspace:
        assert workspace.status().embedded == 0
        assert contents(workspace) == ["passwords.py:hash_password", "tokens/jwt.py:sign"]
        assert [hit.title for hit in search(workspace, "value", path="./tokens")] == ["sign"]
        assert search(workspace, "value", path="auth") == []
    with opened(repository) as workspace:
        assert workspace.status().embedded == 0


def test_a_subfolder_reads_only_itself_and_the_repository_reuses_that(repository):
    with opened(repository / "auth") as workspace:
        own = workspace.status().embedded
        assert own == workspace.status().units == 3
    with opened(repository) as workspace:
        assert workspace.status().embedded == workspace.status().units - own


def test_an_ignored_folder_has_an_index_that_the_repository_leaves_alone(repository):
    write(repository, {"build/a.py": function("built")})
    for root, embedded in (
        (repository / "build", 1),
        (repository, None),
        (repository / "build", 0),
    ):
        with opened(root, fill_graph=True) as workspace:
            assert embedded in (None, workspace.status().embedded)
            assert ("a.py:built" in contents(workspace)) == (root != repository)


def test_in_an_example_its_own_tests_still_rank_lower(repository):
    code = "def checksum(path):\n    return md5(path)\n"
    write(
        repository,
        {"examples/app/z.py": code, "examples/app/tests/a.py": code + "    # checksum\n"},
    )
    with opened(repository / "examples/app") as workspace:
        assert search(workspace, "checksum of a path")[0].file.endswith("z.py")


def crowd(root):
    """Tests, which need no graph. Returns the command that indexes them."""
    write(
        root,
        {f"tests/m{n}.py": "".join(function(f"f{n}_{k}") for k in range(40)) for n in range(300)},
    )
    return [FINDFN, "index", "--json", "--workers", "1"]


def test_two_cold_processes_share_the_work(root):
    command = crowd(root)
    both = [subprocess.Popen(command, cwd=root, stdout=subprocess.PIPE) for _ in range(2)]
    statuses = [json.loads(process.communicate()[0]) for process in both]
    assert [status["methods"] for status in statuses] == [12_000, 12_000]
    assert sum(status["embedded"] for status in statuses) < 1.3 * 12_000


@pytest.mark.parametrize("fault", [pytest.param("stopped", marks=posix_only), "killed"])
def test_a_process_that_stops_in_a_crawl_stalls_nobody(root, cache, fault):
    with subprocess.Popen(crowd(root), cwd=root, stdout=subprocess.DEVNULL) as first:
        try:
            eventually(lambda: any(cache.glob("*/claim-*")), True)
            first.send_signal(signal.SIGSTOP) if fault == "stopped" else first.kill()
            with opened(root) as workspace:
                assert workspace.status().methods == 12_000
        finally:
            first.kill()
