// How a hit reads, and where it leads.

import * as vscode from "vscode";
import type { Range } from "vscode-languageclient";
import type { Hit } from "../server/protocol";

export function titleOf({ container, name }: Hit): string {
  return container ? `${container}.${name}` : name;
}

/** In a multi-root window, the path starts with its folder's name. */
export function placeOf(hit: Hit): string {
  return `${vscode.workspace.asRelativePath(uriOf(hit))}:${hit.selectionRange.start.line + 1}`;
}

export function gistOf({ summary, signature }: Hit): string {
  return (summary || signature).replace(/\s+/g, " ");
}

export function uriOf(hit: Hit): vscode.Uri {
  return vscode.Uri.parse(hit.uri);
}

export function rangeOf({ start, end }: Range): vscode.Range {
  return new vscode.Range(start.line, start.character, end.line, end.character);
}

export function locationOf(hit: Hit): vscode.Location {
  return new vscode.Location(uriOf(hit), rangeOf(hit.selectionRange));
}

/** Before the name, with nothing selected: a selection would become the next query. */
export function cursorOf(hit: Hit): vscode.Range {
  return rangeOf({ start: hit.selectionRange.start, end: hit.selectionRange.start });
}

export function matchOf({ matchLine }: Hit): vscode.Range | undefined {
  return matchLine === undefined ? undefined : new vscode.Range(matchLine, 0, matchLine, 0);
}

export async function openHit(hit: Hit, viewColumn: vscode.ViewColumn): Promise<void> {
  const settings = vscode.workspace.getConfiguration("workbench.editor");
  await vscode.window.showTextDocument(uriOf(hit), {
    viewColumn,
    selection: cursorOf(hit),
    preview: settings.get("enablePreviewFromQuickOpen", false),
  });
}
