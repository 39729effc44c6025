"""A bad file costs only itself, once."""

import json

from support.files import function, run_findfn, write
from support.systems import linux_only

BAD_FILES = {
    "bundle.js": ("function a(){return{b:1}};" * 3000, "minified"),
    "image.py": (bytes(range(256)) * 100, "binary"),
    "data.py": (f"x = '{'a' * 100_001}'", "line too long"),
    "huge.py": ("x = 1\n" * 1_000_000, "too large"),
    "nested.js": ("function f() {\n" * 40 + "}\n" * 40, "nested too deeply"),
    "indented.py": (
        "".join(f"{' ' * n}if x:\n" for n in range(600)) + " " * 600 + "def f(): 's'\n",
        "parser crashed",
    ),
    # The Python grammar takes quadratic time over a run of comments.
    "slow.py": ("def f():\n    x = 1\n" + "# comment\n" * 200_000, "parser timed out"),
}


@linux_only
def test_bad_files_are_skipped_with_their_reasons_under_a_memory_cap(root):
    import resource

    write(
        root, {"good.py": function("good")} | {name: text for name, (text, _) in BAD_FILES.items()}
    )

    def status():
        def cap():
            resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))

        result = run_findfn(root, "status", "--skipped", "--json", preexec_fn=cap, timeout=150)
        return json.loads(result.stdout), result.stderr

    first, log = status()
    assert first["methods"] == 1
    assert first["skippedFiles"] == {name: reason for name, (_, reason) in BAD_FILES.items()}
    assert "slow.py: parser timed out" in log
    assert status() == (first | {"embedded": 0}, "")


def test_an_unreadable_file_is_skipped_until_it_can_be_read(root):
    write(
        root, {"good.py": function("good"), "locked.py": function("locked"), "shut/a.py": "x = 1"}
    )
    (root / "locked.py").chmod(0)
    (root / "shut").chmod(0)
    status = json.loads(run_findfn(root, "status", "--skipped", "--json", as_user=True).stdout)
    assert status["methods"] == 1
    assert status["skippedFiles"] == {"locked.py": "unreadable", "shut": "unreadable"}
    (root / "locked.py").chmod(0o600)
    (root / "shut").chmod(0o700)
    assert "2 methods" in run_findfn(root, "status", as_user=True).stdout
