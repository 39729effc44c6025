"""What requests return, and how bad ones are refused."""

import asyncio
import os
import shutil
import sys

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from findfn.encoder.folder import BUNDLED
from support.editor import editing
from support.files import SHOP, function, write
from support.systems import WINDOWS, posix_only

START = {"line": 0, "character": 0}
XML = """
    class Documents {
        public static <S> S deserialize(Class c, File xml) {
            try {
                JAXBContext context = JAXBContext.newInstance(c);
                Unmarshaller unmarshaller = context.createUnmarshaller();
                return (S) unmarshaller.unmarshal(xml);
            } catch (JAXBException ex) {
                log.error("Error deserializing object from XML", ex);
                return null;
            }
        }
        public static void serialize(Object value, File xml) throws JAXBException {
            Marshaller marshaller = JAXBContext.newInstance(value.getClass()).createMarshaller();
            marshaller.marshal(value, xml);
        }
        public static boolean validate(File xml, Schema schema) throws SAXException {
            schema.newValidator().validate(new StreamSource(xml));
            return true;
        }
        public static String escapeXml(String text) {
            return text.replace("&", "&amp;").replace("<", "&lt;");
        }
        public static String prettyPrint(Document xml) throws TransformerException {
            StringWriter out = new StringWriter();
            TransformerFactory.newInstance().newTransformer().transform(new DOMSource(xml), new StreamResult(out));
            return out.toString();
        }
    }
"""

# The real server, except that hnswlib's answers pass through `labels[:, 1:]` on their way out.
WITHOUT_NEAREST = """
import hnswlib
class Index(hnswlib.Index):
    def knn_query(self, *arguments):
        labels, distances = super().knn_query(*arguments)
        return labels[:, 1:], distances[:, 1:]
hnswlib.Index = Index
from findfn.cli.main import main
main()
"""


async def test_the_papers_example_finds_deserialize(root):
    write(root, {**SHOP, "Documents.java": XML})
    async with editing(root) as editor:
        await editor.ready()
        for ranker in ("hybrid", "semantic"):
            assert (await editor.names("read an object from xml", ranker=ranker))[
                0
            ] == "deserialize"


async def test_semantic_candidates_come_from_the_graph_once_it_is_filled(root):
    write(root, SHOP)
    results = []
    for options in ({}, {"command": [sys.executable, "-c", WITHOUT_NEAREST, "serve"]}):
        async with editing(root, **options) as editor:
            await editor.ready()
            await editor.until(lambda status: status["graphPending"] == 0)
            results.append(await editor.names("email the customer", ranker="semantic"))
    assert results[0][0] == "send_receipt"
    assert results[1] == results[0][1:]


async def test_a_hit_has_every_field_and_commands_agree_with_requests(root):
    write(root, SHOP)
    async with editing(root) as editor:
        await editor.ready()
        hits = await editor.command("findfn.search", "shrink a picture")
        assert hits[:2] == await editor.command(
            "findfn.search", {"query": "shrink a picture", "limit": 2}
        )
        assert [hit["name"] for hit in hits] == await editor.names("shrink a picture")
        assert (await editor.request("findfn/status")).methods == 4
    assert hits[0].pop("score") > hits[1]["score"]
    assert 1 >= hits[0].pop("confidence") > 0.5 > hits[1]["confidence"]
    assert hits[0] == {
        "uri": (root / "mail.py").as_uri(),
        "range": {"start": {"line": 4, "character": 0}, "end": {"line": 6, "character": 69}},
        "selectionRange": {
            "start": {"line": 4, "character": 4},
            "end": {"line": 4, "character": 20},
        },
        "kind": "method",
        "title": "resize_thumbnail",
        "name": "resize_thumbnail",
        "container": "",
        "language": "python",
        "signature": "def resize_thumbnail(image, width)",
        "summary": "Shrink a picture to fit.",
    }


@pytest.mark.parametrize(("encoding", "column"), [("utf-8", 22), ("utf-16", 19), ("utf-32", 18)])
async def test_columns_are_in_the_clients_encoding(root, encoding, column):
    write(root, {"a.js": "/* é😀 */ function left() {} function right() {}\nfunction other() {}"})
    async with editing(root, encoding=encoding) as editor:
        await editor.ready()
        hit = (await editor.search("left"))[0]
        assert hit["selectionRange"]["start"]["character"] == column
        position = {"line": 0, "character": hit["range"]["end"]["character"]}
        params = {"textDocument": {"uri": hit["uri"]}, "position": position}
        assert {hit["name"] for hit in await editor.request("findfn/similar", params)} == {
            "right",
            "other",
        }


async def test_an_excerpt_has_the_unsaved_lines_and_marks_in_the_clients_encoding(root):
    async with editing(root) as editor:
        await editor.ready()
        editor.open(root / "a.py", "\ndef f():\n    g()\n    say('😀', coupon)\n")
        assert "excerpt" not in (await editor.search("coupon"))[0]
        assert (await editor.search("coupon", excerptLines=2))[0]["excerpt"] == [
            {"line": 1, "text": "def f():", "marks": []},
            {"line": 3, "text": "    say('😀', coupon)", "marks": [[14, 20]]},
        ]


async def test_odd_paths_and_linked_roots_come_back_as_the_client_names_them(root, tmp_path):
    name = f"my dir/c# é %41;x{'?' * (not WINDOWS)}.py"
    write(root, {name: function("alpha")})
    link = tmp_path / "link #1"
    if WINDOWS:
        # Links need a privilege there, but another case is another name too.
        link = root.with_name(root.name.upper())
    else:
        link.symlink_to(root)
    async with editing(link) as editor:
        await editor.ready()
        assert (await editor.search("alpha"))[0]["uri"] == (link / name).as_uri()
        editor.open(link / name, function("beta"))
        assert await editor.names("value") == ["beta"]


async def test_similar_finds_the_twin(root):
    twin = "def digest_secret(secret, salt):\n    return hashlib.scrypt(secret, salt=salt)\n"
    write(root, {**SHOP, "keys.py": twin})
    async with editing(root) as editor:
        await editor.ready()
        params = {
            "textDocument": {"uri": (root / "keys.py").as_uri()},
            "position": {"line": 1, "character": 0},
        }
        hits = await editor.command("findfn.similar", {**params, "limit": 1})
        assert [hit["name"] for hit in hits] == ["hash_password"]
        with pytest.raises(JsonRpcException, match=r"at line 8 of keys\.py"):
            await editor.request(
                "findfn/similar", {**params, "position": {"line": 7, "character": 0}}
            )


async def test_nothing_to_find_gives_an_empty_list(root):
    async with editing(root) as editor:
        assert (await editor.ready())["methods"] == 0
        assert await editor.search("anything") == []
        write(root, SHOP)
        await editor.until(lambda status: status["methods"] == 4)
        for params in ({"path": "nowhere/**"}, {"language": "rust"}):
            assert await editor.search("password", **params) == []
        assert await editor.search("  ") == []
        for text in ("\"' OR 1; -- %*(", "\ud800", "😀", "the"):
            assert isinstance(await editor.search(text), list)


async def test_a_bad_request_names_its_cause_and_the_server_carries_on(root):
    write(root, SHOP)
    bad = [
        ("findfn/search", None, "query is missing"),
        ("findfn/search", [1], "params must be an object"),
        ("findfn/search", {"query": 7}, "query must be a string"),
        ("findfn/search", {"query": "x" * 50_001}, "longer than 50,000"),
        (
            "findfn/search",
            {"query": "x", "limit": 201},
            "limit must be a whole number from 1 to 200",
        ),
        ("findfn/search", {"query": "x", "limit": True}, "limit must be"),
        ("findfn/search", {"query": "x", "ranker": "best"}, "ranker must be one of"),
        ("findfn/search", {"query": "x lang:klingon"}, "unknown language 'klingon'"),
        ("findfn/search", {"query": "x", "path": "*a" * 20}, "wildcards"),
        ("findfn/similar", {"textDocument": {"uri": "git:/a"}, "position": START}, "a file URI"),
        ("findfn/similar", {"textDocument": {"uri": "file:///a.py"}}, "position needs"),
    ]
    async with editing(root) as editor:
        await editor.ready()
        for method, params, cause in bad:
            with pytest.raises(JsonRpcException, match=cause):
                await editor.request(method, params)
        for arguments, cause in (((), "query is missing"), ((1, 2), "one argument")):
            with pytest.raises(JsonRpcException, match=cause):
                await editor.command("findfn.search", *arguments)
        # The client would refuse to send a standard request with the wrong parameters.
        editor.client.protocol.get_message_type = lambda _: None
        with pytest.raises(JsonRpcException, match="malformed params"):
            await editor.request("workspace/executeCommand", {})
        del editor.client.protocol.get_message_type
        assert (await editor.names("hash a password"))[0] == "hash_password"


@posix_only
async def test_a_cancelled_search_is_answered_as_cancelled(root, tmp_path):
    # Searches wait for the model, which cannot load until the test writes to this pipe.
    model = shutil.copytree(BUNDLED, tmp_path / "model")
    (model / "config.json").unlink()
    os.mkfifo(model / "config.json")
    async with editing(root, options={"model": str(model)}) as editor:
        send = editor.client.protocol.send_request
        kept = send("findfn/search", {"query": "a"})
        cancelled = send("findfn/search", {"query": "b"}, msg_id="stale")
        editor.client.cancel_request(types.CancelParams("stale"))
        with pytest.raises(JsonRpcException) as refusal:
            await asyncio.wait_for(asyncio.wrap_future(cancelled), 60)
        assert refusal.value.code == -32800
        (model / "config.json").write_bytes((BUNDLED / "config.json").read_bytes())
        assert await asyncio.wrap_future(kept) == []
