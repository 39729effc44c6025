"""An editor, played by pytest-lsp, that drives the real server."""

import asyncio
import os
from contextlib import asynccontextmanager

from lsprotocol import types
from pytest_lsp import ClientServerConfig, make_test_lsp_client

from support.files import FINDFN


class Editor:
    def __init__(self, client):
        self.client = client
        self.statuses = []
        client.feature("findfn/statusChanged")(lambda params: self.statuses.append(params))

    async def request(self, method, params=None):
        return await asyncio.wait_for(self.client.protocol.send_request_async(method, params), 60)

    async def command(self, name, *arguments):
        params = types.ExecuteCommandParams(name, list(arguments))
        return await asyncio.wait_for(self.client.workspace_execute_command_async(params), 60)

    async def search(self, query, **params):
        return await self.request("findfn/search", {"query": query, **params})

    async def names(self, query, **params):
        return [hit["name"] for hit in await self.search(query, **params)]

    async def status(self):
        return await self.command("findfn.status")

    async def until(self, holds):
        async with asyncio.timeout(120):
            while not holds(status := await self.status()):
                await asyncio.sleep(0.02)
        return status

    async def ready(self):
        status = await self.until(lambda status: status["state"] != "indexing")
        assert status["state"] == "ready", status
        return status

    def open(self, path, text=None, language="plaintext"):
        text = path.read_text("utf-8") if text is None else text
        item = types.TextDocumentItem(uri_of(path), language, 1, text)
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))

    def edit(self, path, text):
        document = types.VersionedTextDocumentIdentifier(version=2, uri=uri_of(path))
        change = types.TextDocumentContentChangeWholeDocument(text)
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))

    def save(self, path, text=None):
        if text is not None:
            path.write_text(text, "utf-8")
        document = types.TextDocumentIdentifier(uri_of(path))
        self.client.text_document_did_save(types.DidSaveTextDocumentParams(document))

    def close(self, path):
        document = types.TextDocumentIdentifier(uri_of(path))
        self.client.text_document_did_close(types.DidCloseTextDocumentParams(document))

    def configure(self, **settings):
        params = types.DidChangeConfigurationParams({"findfn": settings})
        self.client.workspace_did_change_configuration(params)

    @property
    def messages(self):
        return [message.message for message in self.client.messages]


def uri_of(place):
    return place if isinstance(place, str) else place.as_uri()


def folder(place):
    return types.WorkspaceFolder(uri_of(place), "folder")


@asynccontextmanager
async def editing(
    *roots, encoding="utf-16", options=None, command=(FINDFN, "serve", "--stdio"), **params
):
    config = ClientServerConfig(list(command), make_test_lsp_client, dict(os.environ))
    editor = Editor(await config.start())
    capabilities = types.ClientCapabilities(
        general=types.GeneralClientCapabilities(position_encodings=[encoding]),
        window=types.WindowClientCapabilities(work_done_progress=True),
        experimental={"findfnStatusChanged": True},
    )
    try:
        await editor.client.initialize_session(
            types.InitializeParams(
                capabilities,
                workspace_folders=[folder(root) for root in roots] or None,
                initialization_options=options,
                **params,
            )
        )
        yield editor
    finally:
        await editor.client.shutdown_session()
        await editor.client.stop()
