"""`findfn mcp`, through the SDK's own client."""

import asyncio
import json
import os
import re
import subprocess
from contextlib import asynccontextmanager

from mcp import Client, StdioServerParameters

from findfn.index.query import Query
from findfn.index.status import Status
from findfn.mcp_server.answers import Answer
from support.files import FINDFN, SHOP, eventually, function, run_findfn, write
from support.index import opened
from support.systems import posix_only

STEPS = "".join(f"    step_{n}()\n" for n in range(300))
LEDGER = f"def settle(order):\n{STEPS}    refund_payment(order)\n{STEPS}"


@asynccontextmanager
async def connected(root, *options, mode="auto"):
    command = StdioServerParameters(
        command=FINDFN, args=["mcp", *options], cwd=root, env=dict(os.environ)
    )
    async with Client(command, mode=mode) as client:
        yield client


async def call(client, tool, is_error=False, **arguments):
    result = await client.call_tool(tool, arguments)
    (content,) = result.content
    assert result.is_error == is_error, content.text
    return content.text


async def test_search_and_similar_give_code_and_follow_the_disk(root, cache):
    write(root, SHOP | {"app.yaml": "db:\n  password: hunter2hunter2\n"})
    async with connected(root) as client:
        tools = {tool.name: tool for tool in (await client.list_tools()).tools}
        assert tools["search"].input_schema["required"] == ["query"]
        assert tools["similar"].annotations.read_only_hint

        text = await call(client, "search", query="shrink a picture", limit=1)
        assert re.sub(r"confidence [01]\.\d\d", "confidence", text) == (
            f"Indexing has ended: searched 4 files in {root}.\n\n"
            "1. mail.py:5-7 resize_thumbnail (method, confidence)\n```python\n"
            + "".join((root / "mail.py").read_text().splitlines(keepends=True)[4:7])
            + "```"
        )
        calls = (call(client, "search", query=f"retry {n} times") for n in range(12))
        assert all(text.startswith("Indexing has ended") for text in await asyncio.gather(*calls))
        foreign = "decode a jpeg photograph's exif orientation"
        text = await call(client, "search", query=foreign, path="auth")
        assert re.search(r"\nNo close match.*\n\n1. auth/passwords.py", text)
        text = await call(client, "search", query="db password", language=["yaml"])
        assert "  password: **************\n" in text
        assert "Nothing found" in await call(client, "search", query="db", language="go")

        write(root, {"a.py": function("walrus")})
        eventually(lambda: any(b"a.py" in f.read_bytes() for f in cache.glob("*/*.npy")), True)
        write(root, {"b.py": function("walruses"), "b.js": "/** Feeds them. */\nfunction go() {}"})
        text = await call(client, "search", query="go", language="js", limit=1)
        assert text.endswith("\nFeeds them.\n```javascript\nfunction go() {}\n```")
        write(root, {"c.py": function("walruses").replace("value", "item")})
        text = await call(client, "similar", file="c.py", line=2, limit=2)
        assert sorted(re.findall(r"^\d\. (\S+)", text, re.MULTILINE)) == ["a.py:1-2", "b.py:1-2"]
    assert json.loads(run_findfn(root, "status", "--json").stdout)["embedded"] == 0


@posix_only
async def test_a_mistake_gets_its_cause_and_nothing_outside_the_root_is_read(root, tmp_path):
    write(root, SHOP | {"../outside/a.py": function("walrus"), ".env": "A=1"})
    (root / "link").symlink_to(tmp_path / "outside")
    mistakes = [
        ("search", {}, "query"),
        ("search", {"query": "lang:python"}, "must say what the code does"),
        ("search", {"query": "x" * 50_001}, "longer than 50,000"),
        ("search", {"query": "x", "limit": 0}, "limit"),
        ("search", {"query": "failed lang:pyhton"}, "unknown language 'pyhton'"),
        ("similar", {"file": "mail.py", "line": 4}, "no code at line 4"),
        ("similar", {"file": "missing.py", "line": 1}, "does not exist"),
        ("similar", {"file": "auth", "line": 1}, "a folder"),
        ("similar", {"file": "a\0", "line": 1}, "must be a path"),
        ("similar", {"file": ".env", "line": 1}, "secret"),
        ("similar", {"file": "../outside/a.py", "line": 1}, "outside the project"),
        ("similar", {"file": str(tmp_path / "outside/a.py"), "line": 1}, "outside the project"),
        ("similar", {"file": "link/a.py", "line": 1}, "link"),
    ]
    async with connected(tmp_path, "--root", str(root), mode="legacy") as client:
        for tool, arguments, cause in mistakes:
            assert cause in await call(client, tool, is_error=True, **arguments)
        text = await call(client, "search", query="walrus for language:en", verbatim=True, limit=50)
        assert "mail.py" in text
        assert "walrus" not in text


def test_an_answer_keeps_to_its_budget_and_says_if_indexing_goes_on(root):
    files = {f"{n}.py": function(f"refund_{n}") for n in range(30)}
    write(
        root, files | {"a.py": LEDGER, "a.md": "# Refunds\n\n````\n```\n````\n" + "Refund. " * 900}
    )
    query = Query.parse({"query": "settle an order with a refund payment", "limit": 200})
    with opened(root) as workspace:
        hits = sorted(workspace.search(query), key=lambda hit: hit.unit.name != "settle")
        status = Status("indexing", files=3, files_pending=1200)
        answer = Answer([root], status, workspace.excerpts(query))
        texts = {size: answer.text(hits, size) for size in (500, 777, 3000, 10_000, 100_000)}
    for size, text in texts.items():
        assert min(0.8 * size, 12_000) < len(text) <= size
        assert text.startswith("Still indexing, with 3 files read, and 1,200 to go.")
        assert "def settle(order):\n" in text
        assert "    refund_payment(order)\n" in text
    assert re.search(
        r"\n… lines 2-\d+ left out\n.*\n… lines \d+-602 left out\n```.*more did not fit",
        texts[777],
        re.DOTALL,
    )
    assert LEDGER in texts[100_000]
    assert "\n`````markdown\n# Refunds\n" in texts[100_000]


def test_it_answers_while_it_indexes_and_ends_with_its_client(root):
    write(root, {f"{n}.py": "".join(function(f"f{n}_{m}") for m in range(500)) for n in range(200)})
    hello = {
        "protocolVersion": "2025-06-18",
        "capabilities": {},
        "clientInfo": {"name": "a", "version": "1"},
    }
    messages = [
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {
            "id": 2,
            "method": "tools/call",
            "params": {"name": "search", "arguments": {"query": "f"}},
        },
    ]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([FINDFN, "mcp", "--log-level", "info"], cwd=root, **pipes) as process:
        process.stdin.writelines(
            json.dumps({"jsonrpc": "2.0", **m}).encode() + b"\n" for m in messages
        )
        process.stdin.flush()
        assert json.loads(process.stdout.readline())["result"]["serverInfo"]["name"] == "findfn"
        while b"found 200 files" not in process.stderr.readline():
            assert process.poll() is None
        # Its workers hold stderr too, so this waits for them as well.
        _, log = process.communicate(timeout=60)
    assert (process.returncode, b"all files are read" in log, b"Traceback" in log) == (
        0,
        False,
        False,
    )
