// The server counts the lines of a saved .ipynb file. VS Code counts cells, and lines within them.

import * as vscode from "vscode";
import type { Hit } from "../server/protocol";

interface SavedNotebook {
  cells: { source: string | string[] }[];
}

/** The hit's cell, and its name there. Undefined unless the hit is in a notebook. */
export async function findInNotebook(
  file: vscode.Uri,
  hit: Hit,
): Promise<{ cell: vscode.NotebookCell; name: vscode.Range } | undefined> {
  if (hit.cell === undefined) return undefined;
  const notebook = await vscode.workspace.openNotebookDocument(file);
  const saved = { index: hit.cell, line: hit.cellLine ?? 0 };
  const { index, line } = (notebook.isDirty && (await findMoved(notebook, saved))) || saved;
  const cell = notebook.cellAt(index);
  const text = cell.document.lineAt(Math.min(line, cell.document.lineCount - 1));
  const word = [...text.text.matchAll(/[\p{L}\p{N}_]+/gu)].find(([found]) => found === hit.name);
  const start = new vscode.Position(
    text.lineNumber,
    word?.index ?? text.firstNonWhitespaceCharacterIndex,
  );
  return { cell, name: new vscode.Range(start, start.translate(0, word?.[0].length ?? 0)) };
}

/** The line of the notebook's file that holds a position of a cell. */
export async function locationInFile(
  cell: vscode.NotebookCell,
  { line }: vscode.Position,
): Promise<vscode.Location> {
  const { notebook } = cell;
  if (notebook.isDirty || notebook.isUntitled) throw new Error("Save the notebook first.");
  const lines = (await readSaved(notebook)).split(/\r\n?|\n/);
  // An output may have a key of this name too, but deeper down.
  const indent = lines.find((text) => /^\s*"cell_type":/.test(text))?.search(/\S/);
  const keys = lines.flatMap((text, at) => (text.indexOf('"source":') === indent ? [at] : []));
  const key = keys[cell.index];
  if (key === undefined) throw new Error("Save the notebook again, to lay its file out in lines.");
  // A last line that is empty has no line in the file.
  const last = cell.document.getText().trimEnd().split("\n").length - 1;
  const at = lines[key]?.trimEnd().endsWith("[") ? key + 1 + Math.min(line, last) : key;
  const column = Math.max(0, (lines[at]?.trimEnd().length ?? 0) - '\\n",'.length);
  return new vscode.Location(notebook.uri, new vscode.Position(at, column));
}

interface Place {
  index: number;
  line: number;
}

/** Unsaved edits move cells and lines. The nearest line with the saved text is taken for it. */
async function findMoved(
  notebook: vscode.NotebookDocument,
  saved: Place,
): Promise<Place | undefined> {
  const { cells } = JSON.parse(await readSaved(notebook)) as SavedNotebook;
  const source = [cells[saved.index]?.source ?? ""].flat().join("");
  const wanted = source.split(/\r?\n/)[saved.line];
  const places = notebook.getCells().flatMap(({ document, index }) => {
    const lines = document.getText().split(/\r?\n/);
    const isEdited = Number(document.getText() !== source);
    return lines.flatMap((text, line) => (text === wanted ? [{ index, line, isEdited }] : []));
  });
  const distance = (place: Place, key: keyof Place) => Math.abs(place[key] - saved[key]);
  return places.sort(
    (a, b) =>
      a.isEdited - b.isEdited ||
      distance(a, "index") - distance(b, "index") ||
      distance(a, "line") - distance(b, "line"),
  )[0];
}

async function readSaved({ uri }: vscode.NotebookDocument): Promise<string> {
  return new TextDecoder().decode(await vscode.workspace.fs.readFile(uri));
}
