// Where a hit leads.

import * as vscode from "vscode";
import type { Hit } from "../server/protocol";
import { opensAtMatch } from "./hits";
import { findInNotebook } from "./notebooks";
import { expectLibraryFile } from "./readOnly";

export interface Target {
  file: vscode.Uri;
  cell?: vscode.NotebookCell;
  /** In the file's text, or the cell's. */
  name: vscode.Range;
  cursor: vscode.Position;
  /** How many lines further down the hit lies than the server said. */
  offset: number;
}

export async function targetOf(hit: Hit): Promise<Target> {
  const file = vscode.Uri.parse(hit.uri);
  if (hit.library) expectLibraryFile(file);
  const { start, end } = hit.selectionRange;
  const { cell, name = new vscode.Range(start.line, start.character, end.line, end.character) } =
    (await findInNotebook(file, hit)) ?? {};
  const offset = name.start.line - start.line;
  const cursor = opensAtMatch(hit) ? lineStart(hit.matchLine + offset) : name.start;
  return { file, cell, name, cursor, offset };
}

export function lineStart(line: number): vscode.Position {
  return new vscode.Position(Math.max(0, line), 0);
}

/** Opening a cell's document opens its notebook at that cell. */
export function documentOf({ file, cell }: Target): vscode.Uri {
  return cell?.document.uri ?? file;
}

/** Nothing is selected: a selection would become the next query. */
export function selectionOf({ cursor }: Target): vscode.Range {
  return new vscode.Range(cursor, cursor);
}

export async function openHit(hit: Hit, options: vscode.TextDocumentShowOptions): Promise<void> {
  const target = await targetOf(hit);
  const { cell } = target;
  const selection = selectionOf(target);
  if (cell) {
    // Opened by way of the cell alone, the tab would keep that cell's number in its label.
    const range = new vscode.NotebookRange(cell.index, cell.index + 1);
    const editor = await vscode.window.showNotebookDocument(cell.notebook, {
      ...options,
      selections: [range],
    });
    editor.revealRange(range, vscode.NotebookEditorRevealType.InCenterIfOutsideViewport);
    // A text cell stays rendered, and so has no cursor.
    if (cell.kind === vscode.NotebookCellKind.Markup) return;
    await vscode.commands.executeCommand("vscode.open", documentOf(target), {
      ...options,
      viewColumn: editor.viewColumn,
      selection,
    });
  } else await vscode.window.showTextDocument(target.file, { ...options, selection });
}
