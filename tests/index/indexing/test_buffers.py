"""Which of an editor's buffers are indexed."""

import pytest

from findfn.index.query import Query
from support.files import function, write
from support.index import contents, opened, search


@pytest.mark.parametrize("has_root", [True, False])
def test_an_untitled_buffer(root, has_root):
    name = "untitled:Untitled-1.py"
    with opened(*[root] * has_root) as workspace:
        workspace.inbox.set_buffer(name, function("send_mail") + function("send_letter"))
        assert workspace.wait_until_ready(60)
        assert search(workspace, "send_mail")[0].file == name
        assert contents(workspace) == ["Untitled-1.py:send_letter", "Untitled-1.py:send_mail"]
        similar = workspace.similar(name, 1, None, "utf16", Query.parse({"query": ""}))
        assert [hit.title for hit in similar] == ["send_letter"]
        workspace.inbox.drop_buffer(name)
        assert workspace.wait_until_ready(60)
        assert contents(workspace) == []


@pytest.mark.parametrize("is_on_disk", [True, False])
def test_a_buffer_is_left_out_as_its_file_would_be(root, is_on_disk):
    names = ["a.py", "ignored.py", "excluded.py", ".env", "server.log"]
    write(root, dict.fromkeys(names * is_on_disk, "") | {".gitignore": "ignored.py\n.gitignore"})
    with opened(root, exclude=("excluded.py",)) as workspace:
        for name in names:
            workspace.inbox.set_buffer(str(root / name), function("typed"))
        assert workspace.wait_until_ready(60)
        assert {hit.file for hit in search(workspace, "typed")} == {str(root / "a.py")}


def test_without_a_folder_a_buffer_of_secrets_is_left_out(root):
    with opened() as workspace:
        for name in ("a.py", ".env", ".aws/credentials"):
            workspace.inbox.set_buffer(str(root / name), function("typed"))
        assert workspace.wait_until_ready(60)
        assert {hit.file for hit in search(workspace, "typed")} == {str(root / "a.py")}
