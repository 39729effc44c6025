"""A secret reaches neither the cache nor any output, even when git tracks its file."""

import json

from support.cache import stored_text
from support.files import git, run_findfn, write


def project(secret):
    return {
        "database.yml": f"warehouse:\n  url: postgres://shop:{secret}@db\n  password: {secret}\n",
        "mail.json": json.dumps({"smtp": {"apiKey": secret, "host": "mailroom"}}),
        "deploy.xml": f'<server password="{secret}" name="staging"/>',
        "Dockerfile": f"FROM alpine\nENV API_TOKEN {secret}\n",
        ".env": f"ANYTHING={secret}\n",
    }


def search(root, query):
    return run_findfn(root, "search", query, "--json", check=True).stdout


def test_a_secret_is_neither_stored_nor_shown(root, cache):
    write(root, project("walrus"))
    git(root, "init")
    git(root, "add", ".")
    hits = search(root, "walrus password")
    stored = stored_text(cache)
    assert b"mailroom" in stored
    assert b"walrus" not in stored
    assert "warehouse" in hits
    assert "walrus" not in hits
    # Terms and vectors are numbers. If they held the secret, another would change the scores.
    write(root, project("turnip"))
    assert search(root, "walrus password") == hits


def test_a_file_of_secrets_is_never_opened(root):
    write(root, {".env": "A=1", "app.ini": "a=1"})
    for file in root.iterdir():
        file.chmod(0)
    status = json.loads(run_findfn(root, "status", "--skipped", "--json", as_user=True).stdout)
    assert status["skippedFiles"] == {".env": "secret", "app.ini": "unreadable"}
