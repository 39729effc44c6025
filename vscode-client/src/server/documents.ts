// What the server is told of the open documents.

import * as vscode from "vscode";
import * as lsp from "vscode-languageclient/node";

/** In any language mode. Output panes, old revisions and notebook cells have other schemes. */
export const DOCUMENTS = [{ scheme: "file" }, { scheme: "untitled" }];

export function documentMiddleware(clientOf: () => lsp.LanguageClient): lsp.Middleware {
  // The server already skips these for their size, so it needs none of their edits.
  const skipped = new WeakSet<vscode.TextDocument>();
  return {
    async didOpen(document, next) {
      const client = clientOf();
      const { languageId, version } = document;
      const textDocument = client.code2ProtocolConverter.asTextDocumentIdentifier(document);
      const isSaved = !document.isDirty && !document.isUntitled;
      if (isSaved && isTooLarge(document)) {
        skipped.add(document);
        await client.sendNotification(lsp.DidOpenTextDocumentNotification.type, {
          textDocument: { ...textDocument, languageId, version, text: "" },
        });
      } else await next(document);
      // VS Code keeps a document for minutes after its tab closes, even once its file is gone.
      // Saying that it is saved stops the server from searching it as a new, unsaved file.
      if (isSaved && document.version === version) {
        await client.sendNotification(lsp.DidSaveTextDocumentNotification.type, { textDocument });
      }
    },

    async didChange(event, next) {
      const { document } = event;
      if (!isTooLarge(document)) skipped.delete(document);
      else if (skipped.has(document)) return;
      else skipped.add(document);
      await next(event);
    },
  };
}

function isTooLarge(document: vscode.TextDocument): boolean {
  const length = document.offsetAt(new vscode.Position(document.lineCount, 0));
  const maxFileSize = vscode.workspace.getConfiguration("findfn", document.uri).get("maxFileSize");
  return typeof maxFileSize === "number" && maxFileSize > 0 && length > maxFileSize;
}
