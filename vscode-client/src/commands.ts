// The ids differ from the server's own commands, which the language client registers as well.

import { basename } from "node:path";
import * as vscode from "vscode";
import { DOCUMENTS } from "./server/documents";
import type { Server } from "./server/server";
import { openSetting } from "./server/settings";
import { messageOf } from "./text";
import { describePlace, pathOf } from "./ui/hits";
import { locationInFile } from "./ui/notebooks";
import { showError } from "./ui/notifications";
import { Picker } from "./ui/picker";
import { isLibraryFile } from "./ui/readOnly";
import type { RecentSearches } from "./ui/recentSearches";
import type { ResultsView } from "./ui/resultsView";
import { inScope } from "./ui/scope";
import type { Search, SimilarSearch, TextSearch } from "./ui/search";
import { showSkippedFiles } from "./ui/skippedFiles";

export function registerCommands(
  server: Server,
  results: ResultsView,
  recent: RecentSearches,
  log: vscode.LogOutputChannel,
): vscode.Disposable[] {
  const pick = (search: Search, listsOnAccept = false) =>
    new Picker({ server, results, recent }, search, listsOnAccept).show();

  function startingSearch(): TextSearch {
    const text = editorSelection();
    return text ? { text, verbatim: true } : recent.last;
  }

  /** The terminal's menu passes its terminal. */
  function searchForSelection(from: unknown): Promise<void> {
    const text =
      from instanceof Object && "processId" in from
        ? terminalSelection(from)
        : editorSelection() || terminalSelection(vscode.window.activeTerminal);
    if (!text) throw new Error("Select some text first.");
    return results.show({ text, verbatim: true });
  }

  const commands: Record<string, (argument: unknown) => unknown> = {
    searchCode: (text) => pick(typeof text === "string" ? { text } : startingSearch()),
    searchLibraries: (text) =>
      pick(inScope(typeof text === "string" ? { text } : startingSearch(), "libraries")),
    searchInFolder: (folder) =>
      pick({
        ...inScope(startingSearch(), "workspace"),
        folder: folder instanceof vscode.Uri ? folder.fsPath : undefined,
      }),
    searchForSelection,
    findSimilarMethods: async () => pick(await searchAtCursor()),
    cancelPicker: () => Picker.cancel(),
    nextScope: () => Picker.nextScope(),
    searchInView: () => pick(inScope(startingSearch(), results.scope), true),
    searchAgain: (search) => results.show(search as TextSearch),
    refreshResults: () => results.refresh(),
    clearResults: () => results.clear(),
    clearRecentSearches: () => recent.clear(),
    showSkippedFiles: () => showSkippedFiles(server),
    openSetting: (name) => openSetting(String(name)),
    reindexWorkspace: () => server.reindex(),
    showLog: () => log.show(),
    restartServer: () => server.restart(),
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

async function searchAtCursor(): Promise<SimilarSearch> {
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
  // A search of the workspace alone does not know a library's code.
  const scope = isLibraryFile(origin.uri) ? "all" : undefined;
  const path = scope ? basename(origin.uri.fsPath) : pathOf(origin.uri);
  return { origin, scope, place: describePlace(path, cursor.line, cell?.index) };
}

function editorSelection(): string {
  const editor = vscode.window.activeTextEditor;
  return editor?.document.getText(editor.selection).trim() ?? "";
}

/** Not in the stable API, whose only way is to overwrite the user's clipboard. */
function terminalSelection(terminal: object | undefined): string {
  return (terminal as { selection?: string } | undefined)?.selection?.trim() ?? "";
}
