"""`findfn cache`."""

import json
import re

from support.files import SHOP, eventually, function, run_findfn, write
from support.index import contents, opened, search
from support.systems import posix_only

OURS = f"-{'0' * 16}-{'1' * 16}"


def listed(root, *options):
    return json.loads(run_findfn(root, "cache", "list", "--json", *options, check=True).stdout)


def test_each_project_is_listed_and_can_be_cleared_alone(root, cache, tmp_path):
    assert run_findfn(root, "cache", "list").stdout == f"0 indexes (0 kB) in {cache.as_posix()}\n"
    other = tmp_path.resolve() / "süß"
    for folder in (root, other):
        write(folder, SHOP)
        run_findfn(folder, "index", check=True)
    rows = listed(root)
    assert {row["root"] for row in rows} == {root.as_posix(), other.as_posix()}
    assert sum(row["bytes"] for row in rows) == sum(f.stat().st_size for f in cache.glob("*/*"))
    line = run_findfn(root, "cache", "list", "--root", ".").stdout.splitlines()[0]
    assert re.fullmatch(rf" +\d+ kB  [\d-]+  {re.escape(root.as_posix())}", line)
    assert run_findfn(root, "cache", "clear", "--root", ".").stdout.startswith("Deleted 1 index ")
    assert [row["root"] for row in listed(root)] == [other.as_posix()]


@posix_only
def test_only_our_own_stores_are_deleted_and_no_link_is_followed(root, cache):
    write(root, {"kept.txt": "mine"})
    write(cache, {f"old{OURS}/index.sqlite": "", "photos/a.jpg": "", f"file{OURS}": ""})
    (cache / f"link{OURS}").symlink_to(root)
    (cache / f"old{OURS}/inner").symlink_to(root)
    assert [(row["root"], row["current"]) for row in listed(root)] == [(None, False)]
    (cache / f"old{OURS}").chmod(0o500)
    result = run_findfn(root, "cache", "clear", as_user=True)
    assert (result.returncode, "cannot delete" in result.stderr) == (2, True)
    (cache / f"old{OURS}").chmod(0o700)
    run_findfn(root, "cache", "clear", check=True)
    assert {path.name for path in cache.iterdir()} == {"photos", f"file{OURS}", f"link{OURS}"}
    assert (root / "kept.txt").exists()


def test_a_running_server_carries_on(root, cache):
    write(root, SHOP)
    with opened(root, watch=True, fill_graph=True) as workspace:
        run_findfn(root, "cache", "clear", check=True)
        assert not list(cache.glob("*/files-*.npy"))
        write(root, {"new.py": function("walrus")})
        eventually(lambda: "new.py:walrus" in contents(workspace), True)
        assert search(workspace, "shrink a picture")[0].unit.name == "resize_thumbnail"
