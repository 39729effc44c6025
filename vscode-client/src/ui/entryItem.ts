// A hit as a row of a tree.

import * as vscode from "vscode";
import { describePlace, gistOf, iconOf, pathOf } from "./hits";
import type { Entry } from "./listing";
import { documentOf, selectionOf, type Target } from "./target";

export function entryItem(entry: Entry): vscode.TreeItem {
  const { id, hit, file, cursor, cell } = entry;
  const place = describePlace(pathOf(file, hit), cursor.line, cell?.index);
  return Object.assign(new vscode.TreeItem(hit.title), {
    id,
    description: place,
    tooltip: `${hit.kind} in ${place}\n${gistOf(hit)}`,
    iconPath: new vscode.ThemeIcon(iconOf(hit)),
    command: openCommand(entry),
  });
}

/** VS Code gives this command the click's meaning: preview, keep, or open to the side. */
export function openCommand(target: Target): vscode.Command {
  const options = { selection: selectionOf(target) };
  return { title: "Open", command: "vscode.open", arguments: [documentOf(target), options] };
}
