// Where a place is after an edit or a rename.

import * as vscode from "vscode";

type Change = vscode.TextDocumentContentChangeEvent;

export function positionAfter({ range, text }: Change, position: vscode.Position): vscode.Position {
  if (position.isBefore(range.end)) return position.isAfter(range.start) ? range.start : position;
  const lines = text.split("\n");
  const line = position.line - range.end.line + range.start.line + lines.length - 1;
  if (position.line > range.end.line) return position.with({ line });
  const end = (lines.length > 1 ? 0 : range.start.character) + (lines.at(-1)?.length ?? 0);
  return new vscode.Position(line, end + position.character - range.end.character);
}

export function rangeAfter(change: Change, { start, end }: vscode.Range): vscode.Range {
  return new vscode.Range(positionAfter(change, start), positionAfter(change, end));
}

export function uriAfter({ files }: vscode.FileRenameEvent, uri: vscode.Uri): vscode.Uri {
  const rename = files.find(({ oldUri }) => isWithin(uri, oldUri));
  if (!rename) return uri;
  return vscode.Uri.joinPath(rename.newUri, uri.path.slice(rename.oldUri.path.length));
}

export function isWithin(uri: vscode.Uri, fileOrFolder: vscode.Uri): boolean {
  return `${uri.toString()}/`.startsWith(`${fileOrFolder.toString()}/`);
}

export function isSame(a: vscode.Uri, b: vscode.Uri): boolean {
  return a.toString() === b.toString();
}
