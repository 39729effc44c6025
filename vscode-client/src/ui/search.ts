// What the user asked, in a form that the picker and the views can run again and again.

import * as vscode from "vscode";
import type { Hit, Scope } from "../server/protocol";
import type { Server } from "../server/server";
import { oneLine } from "../text";
import { scopeOf } from "./scope";

const LIMIT = 50;
const MAX_CAPTION_LENGTH = 80;
const SCOPE_NAMES = {
  workspace: undefined,
  libraries: "Libraries",
  all: "Workspace and Libraries",
};

export interface TextSearch {
  text: string;
  /** No word of the text is a filter. */
  verbatim?: boolean;
  /** The path of the only folder to search. */
  folder?: string;
  scope?: Scope;
}

export interface SimilarSearch {
  /** A `Listing` moves it along with edits. */
  origin: vscode.Location;
  place: string;
  scope?: Scope;
}

export type Search = TextSearch | SimilarSearch;

export function find(
  server: Server,
  search: Search,
  token: vscode.CancellationToken,
  excerptLines?: number,
): Promise<Hit[]> {
  const shared = { limit: LIMIT, scope: search.scope, excerptLines };
  if ("text" in search) {
    const { text, verbatim, folder } = search;
    return server.search({ ...shared, query: text, verbatim, path: folder }, token);
  }
  const { line, character } = search.origin.range.start;
  const textDocument = { uri: search.origin.uri.toString() };
  return server.similar({ ...shared, textDocument, position: { line, character } }, token);
}

/** One short line that tells a search from others. */
export function captionOf(search: Search): string {
  return "text" in search
    ? oneLine(search.text, MAX_CAPTION_LENGTH)
    : `Code Similar to ${search.place}`;
}

/** What a search covers. Undefined for the whole workspace. */
export function extentOf(search: Search): string | undefined {
  if (!("text" in search) || !search.folder) return SCOPE_NAMES[scopeOf(search)];
  const folder = vscode.Uri.file(search.folder);
  const root = vscode.workspace.getWorkspaceFolder(folder);
  return root?.uri.fsPath === folder.fsPath ? root.name : vscode.workspace.asRelativePath(folder);
}
