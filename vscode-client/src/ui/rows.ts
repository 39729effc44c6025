// The picker's rows: hits and notices.

import * as vscode from "vscode";
import type { Hit } from "../server/protocol";
import { withoutIcons } from "../text";
import { gistOf, iconOf, placeOf } from "./hits";
import type { Notice } from "./notices";

export interface Row extends vscode.QuickPickItem {
  hit?: Hit;
  /** What accepting a notice runs. */
  command?: vscode.Command;
}

const OPEN_TO_THE_SIDE = {
  iconPath: new vscode.ThemeIcon("split-horizontal"),
  tooltip: "Open to the Side",
};

export function hitRow(hit: Hit, alwaysShow: boolean): Row {
  return {
    hit,
    alwaysShow,
    label: `$(${iconOf(hit)}) ${withoutIcons(hit.title)}`,
    description: withoutIcons(placeOf(hit)),
    detail: withoutIcons(gistOf(hit)),
    buttons: [OPEN_TO_THE_SIDE],
  };
}

export function noticeRow({ icon, label, detail = "", command }: Notice): Row {
  return {
    label: `$(${icon}) ${withoutIcons(label)}`,
    detail: withoutIcons(detail),
    alwaysShow: true,
    command,
  };
}

export function keyOf({ label, description, detail, hit }: Row): string {
  return JSON.stringify([
    label,
    description,
    detail,
    hit?.selectionRange,
    hit?.matchLine,
    hit?.noCloseMatch,
  ]);
}
