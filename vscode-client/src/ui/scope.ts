// Whether a search covers the workspace, its libraries or both.

import type * as vscode from "vscode";
import { SCOPES, type Scope } from "../server/protocol";
import type { Condition, Server } from "../server/server";
import type { Search, TextSearch } from "./search";

const SCOPE_WORD = /(?:^|\s)in:(workspace|all|libraries|library|libs)(?!\S)/gi;

/** Pasted text has no filters. */
function isTyped(search: Search): search is TextSearch {
  return "text" in search && !search.verbatim && !/[\r\n]/.test(search.text.trim());
}

/** As the server reads a request, where a typed word wins, and different ones add up. */
export function scopeOf(search: Search): Scope {
  const words = isTyped(search) ? [...search.text.toLowerCase().matchAll(SCOPE_WORD)] : [];
  const named = new Set(words.map(([, word]) => SCOPES.find((it) => it === word) ?? "libraries"));
  return named.size > 1 ? "all" : ([...named][0] ?? search.scope ?? "workspace");
}

/** Without any `in:` word, which would win over the scope. */
export function inScope<Kind extends Search>(search: Kind, scope: Scope): Kind {
  if (!isTyped(search)) return { ...search, scope };
  return { ...search, scope, text: search.text.replace(SCOPE_WORD, "").trimStart() };
}

/** Undefined for a search in one folder. */
export function scopeAfter(search: Search): Scope | undefined {
  if ("text" in search && search.folder) return undefined;
  return SCOPES[SCOPES.indexOf(scopeOf(search)) + 1] ?? "workspace";
}

/**
 * The libraries' indexing is nothing to a search of the workspace. For a search of the libraries,
 * it is still to come until the server has said anything of them.
 */
export function conditionFor(condition: Condition, search: Search): Condition {
  if (condition.state !== "indexing" && condition.state !== "ready") return condition;
  const { libraries, workspaceState, state, message, files, units, methods, skipped } = condition;
  if (scopeOf(search) !== "workspace") {
    return libraries ? condition : { ...condition, state: "indexing", workspaceState: state };
  }
  const { filesPending } = condition;
  return { state: workspaceState ?? state, message, files, filesPending, units, methods, skipped };
}

/** The changes of the server that bear on a search. */
export function onDidChangeFor(
  server: Server,
  searchOf: () => Search,
  listener: () => void,
): vscode.Disposable {
  let before = server.condition;
  return server.onDidChange(() => {
    const [old, now] = [before, server.condition].map((condition) =>
      JSON.stringify(conditionFor(condition, searchOf())),
    );
    before = server.condition;
    if (old !== now) listener();
  });
}
