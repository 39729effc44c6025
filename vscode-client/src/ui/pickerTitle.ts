// The picker's title, and the buttons beside it.

import * as vscode from "vscode";
import type { Hit, Scope } from "../server/protocol";
import type { Condition } from "../server/server";
import { hasNoCloseMatch, NO_CLOSE_MATCH, partialNote } from "./notices";
import { scopeAfter } from "./scope";
import { captionOf, extentOf, type Search } from "./search";

export const SHOW_IN_VIEW = {
  iconPath: new vscode.ThemeIcon("list-tree"),
  tooltip: "Show in the Results View",
};
export const SHOW_IN_PANEL = {
  iconPath: new vscode.ThemeIcon("references"),
  tooltip: "Show All in the References Panel",
};
const SCOPE_KEY = "Alt+L, or ⌥⌘L on macOS";
/** By the scope that each leads to. */
const SCOPE_BUTTONS: Record<Scope, vscode.QuickInputButton> = {
  libraries: {
    iconPath: new vscode.ThemeIcon("library"),
    tooltip: `Search Libraries (${SCOPE_KEY})`,
  },
  all: {
    iconPath: new vscode.ThemeIcon("globe"),
    tooltip: `Search Workspace and Libraries (${SCOPE_KEY})`,
  },
  workspace: {
    iconPath: new vscode.ThemeIcon("root-folder"),
    tooltip: `Search Workspace (${SCOPE_KEY})`,
  },
};

export function buttonsFor(search: Search): vscode.QuickInputButton[] {
  const next = scopeAfter(search);
  return [SHOW_IN_VIEW, SHOW_IN_PANEL, ...(next ? [SCOPE_BUTTONS[next]] : [])];
}

export function titleOf(search: Search, condition: Condition, hits: Hit[]): string {
  const extent = extentOf(search);
  const partial = partialNote(condition);
  return [
    "findfn: ",
    "text" in search ? `Search${extent ? "" : " Code"}` : captionOf(search),
    extent ? ` in ${extent}` : "",
    partial ? ` (${partial})` : "",
    hasNoCloseMatch(hits) ? ` — ${NO_CLOSE_MATCH}` : "",
  ].join("");
}
