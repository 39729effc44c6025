// How a hit reads.

import * as vscode from "vscode";
import type { Hit, Kind } from "../server/protocol";
import { oneLine } from "../text";

const ICONS: Record<Kind, string> = {
  method: "symbol-method",
  type: "symbol-class",
  value: "symbol-constant",
  block: "symbol-snippet",
};

export function iconOf({ kind }: Hit): string {
  return ICONS[kind];
}

export function gistOf({ summary, signature }: Hit): string {
  return oneLine(summary || signature);
}

/** A value or block may be a long run of like lines, whose name is only that of the first. */
export function opensAtMatch(hit: Hit): hit is Hit & { matchLine: number } {
  return hit.matchLine !== undefined && (hit.kind === "value" || hit.kind === "block");
}

export function placeOf(hit: Hit): string {
  const line = opensAtMatch(hit) ? hit.matchLine : hit.selectionRange.start.line;
  return describePlace(pathOf(vscode.Uri.parse(hit.uri), hit), line, hit.cell);
}

/** It starts with the hit's library or, in a multi-root window, with its folder's name. */
export function pathOf(file: vscode.Uri, hit?: Hit): string {
  const library = hit && libraryOf(hit);
  return library ? `${library}: ${hit.libraryPath ?? ""}` : vscode.workspace.asRelativePath(file);
}

export function libraryOf({ library }: Hit): string | undefined {
  return library && oneLine(`${library.name} ${library.version}`);
}

export function describePlace(path: string, line: number, cell?: number): string {
  return cell === undefined ? `${path}:${line + 1}` : `${path}, cell ${cell + 1}`;
}
