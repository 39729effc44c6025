// The picker's rows: hits, or a notice in their place.

import * as vscode from "vscode";
import { whyEmpty, type Hit } from "../server/protocol";
import type { Condition } from "../server/server";
import { withoutIcons } from "../text";
import { gistOf, iconOf, placeOf, titleOf } from "./hits";

export interface Row extends vscode.QuickPickItem {
  hit?: Hit;
  /** What accepting a notice runs. */
  command?: string;
}

const OPEN_TO_THE_SIDE = {
  iconPath: new vscode.ThemeIcon("split-horizontal"),
  tooltip: "Open to the Side",
};

export function hitRow(hit: Hit, alwaysShow: boolean): Row {
  return {
    hit,
    alwaysShow,
    label: `$(${iconOf(hit)}) ${withoutIcons(titleOf(hit))}`,
    description: withoutIcons(placeOf(hit)),
    detail: withoutIcons(gistOf(hit)),
    buttons: [OPEN_TO_THE_SIDE],
  };
}

function noticeRow(icon: string, text: string): Row {
  return { label: `$(${icon}) ${withoutIcons(text)}`, alwaysShow: true };
}

/** A row is cut at the picker's width, so what follows the first clause gets a second line. */
export function messageRow(icon: string, message: string): Row {
  const [, head = message, rest = ""] = /^(.*?)[;:] (.*)$/s.exec(message) ?? [];
  return { ...noticeRow(icon, head), detail: withoutIcons(rest) };
}

/** What stands in for hits when there are none. */
export function emptyRows(condition: Condition, hasSearched: boolean): Row[] {
  const why = condition.state === "ready" && whyEmpty(condition);
  if (why) return [messageRow("info", why)];
  const text = condition.state === "indexing" ? "No results yet" : "No results";
  return hasSearched ? [noticeRow("info", text)] : [];
}

/** Why nothing can be searched, and the way out. Undefined if a search can run. */
export function obstacleRow(condition: Condition): Row | undefined {
  switch (condition.state) {
    case "starting":
      return noticeRow("info", "The server is starting…");
    case "installing":
      return noticeRow("info", "The server is being installed…");
    case "missing":
      return remedyRow("Install the server", condition.message, "findfn.installServer");
    case "stopped":
      return remedyRow("Restart the server", condition.message, "findfn.restartServer");
    case "error":
      return remedyRow("Reindex", condition.message ?? "", "findfn.reindexWorkspace");
    case "indexing":
    case "ready":
      return undefined;
  }
}

export function keyOf({ label, description, detail, hit }: Row): string {
  return JSON.stringify([label, description, detail, hit?.selectionRange, hit?.matchLine]);
}

function remedyRow(label: string, problem: string, command: string): Row {
  return { ...noticeRow("warning", label), detail: withoutIcons(problem), command };
}
