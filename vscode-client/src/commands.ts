// The ids differ from the server's own commands, which the language client registers as well.

import * as vscode from "vscode";
import { DOCUMENTS } from "./server/documents";
import type { Installer } from "./server/installer";
import type { Server } from "./server/server";
import { messageOf } from "./text";
import { describePlace } from "./ui/hits";
import { locationInFile } from "./ui/notebooks";
import { showError } from "./ui/notifications";
import { Picker } from "./ui/picker";

const LIMIT = 50;
const MAX_SELECTION_LENGTH = 500;
const LAST_QUERY = "lastQuery";

export function registerCommands(
  server: Server,
  installer: Installer,
  memory: vscode.Memento,
  log: vscode.LogOutputChannel,
): vscode.Disposable[] {
  function search(query: string, folder?: vscode.Uri): void {
    new Picker(server, {
      title: folder ? `Search in ${folderName(folder)}` : "Search Code",
      placeholder: "Describe the code. Narrow with path:GLOB, lang:NAME or kind:NAME.",
      query,
      find(text, token) {
        void memory.update(LAST_QUERY, text);
        return server.search({ query: text, limit: LIMIT, path: folder?.fsPath }, token);
      },
    }).show();
  }

  async function findSimilar(): Promise<void> {
    const { origin, place } = await cursorPlace();
    new Picker(server, {
      title: `Code Similar to ${place}`,
      placeholder: "Filter by name or path",
      origin,
      find(_, token) {
        const { line, character } = origin.range.start;
        const textDocument = { uri: origin.uri.toString() };
        return server.similar({ textDocument, position: { line, character }, limit: LIMIT }, token);
      },
    }).show();
  }

  const startingQuery = () => selectedText() || memory.get(LAST_QUERY, "");

  const commands: Record<string, (argument: unknown) => unknown> = {
    searchCode: (query) => search(typeof query === "string" ? query : startingQuery()),
    searchInFolder: (folder) =>
      search(startingQuery(), folder instanceof vscode.Uri ? folder : undefined),
    findSimilarMethods: findSimilar,
    cancelPicker: () => Picker.cancel(),
    reindexWorkspace: () => server.reindex(),
    showLog: () => log.show(),
    restartServer: () => server.restart(),
    installServer: () => installer.install(),
  };
  return Object.entries(commands).map(([name, command]) =>
    vscode.commands.registerCommand(`findfn.${name}`, async (argument: unknown) => {
      try {
        await command(argument);
      } catch (error) {
        showError(messageOf(error));
      }
    }),
  );
}

async function cursorPlace(): Promise<{ origin: vscode.Location; place: string }> {
  const editor = vscode.window.activeTextEditor;
  const cell = vscode.window.activeNotebookEditor?.notebook
    .getCells()
    .find(({ document }) => document === editor?.document);
  if (!editor || !(cell ?? vscode.languages.match(DOCUMENTS, editor.document))) {
    throw new Error("Put the cursor in the code of a file first.");
  }
  const cursor = editor.selection.active;
  const origin = cell
    ? await locationInFile(cell, cursor)
    : new vscode.Location(editor.document.uri, cursor);
  return { origin, place: describePlace(origin.uri, cursor.line, cell?.index) };
}

function selectedText(): string {
  const editor = vscode.window.activeTextEditor;
  const text = editor?.document.getText(editor.selection) ?? "";
  return text.replace(/\s+/g, " ").trim().slice(0, MAX_SELECTION_LENGTH);
}

function folderName(folder: vscode.Uri): string {
  const root = vscode.workspace.getWorkspaceFolder(folder);
  return root?.uri.path === folder.path ? root.name : vscode.workspace.asRelativePath(folder);
}
