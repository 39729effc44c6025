// The results view's rows: files in the order of their best hits, their hits, and each one's lines.

import * as vscode from "vscode";
import { entryItem, openCommand } from "./entryItem";
import { libraryOf, pathOf } from "./hits";
import type { Entry, SnippetLine } from "./listing";
import type { Notice } from "./notices";

export interface Node extends vscode.TreeItem {
  children?: Node[];
}

const { Expanded, None } = vscode.TreeItemCollapsibleState;

/** With the same `listId`, a file that the user has folded stays so. */
export function fileNodes(entries: Entry[], listId: number): Node[] {
  const files = new Map<string, Node>();
  for (const entry of entries) {
    const id = `${listId} ${entry.file.toString()}`;
    if (!files.has(id)) files.set(id, fileNode(entry, id));
    files.get(id)?.children?.push(hitNode(entry));
  }
  return [...files.values()];
}

export function noticeNode({ icon, label, detail, command }: Notice): Node {
  const iconPath = new vscode.ThemeIcon(icon);
  return Object.assign(new vscode.TreeItem(label), {
    description: detail,
    tooltip: detail,
    command,
    iconPath,
  });
}

function fileNode({ file, hit }: Entry, id: string): Node {
  const path = hit.libraryPath ?? pathOf(file);
  const folder = path.slice(0, Math.max(0, path.lastIndexOf("/")));
  return Object.assign(new vscode.TreeItem(file, Expanded), {
    id,
    description: [libraryOf(hit), folder].filter(Boolean).join(": "),
    iconPath: vscode.ThemeIcon.File,
    children: [],
  });
}

function hitNode(entry: Entry): Node {
  const { cell, cursor, snippet } = entry;
  const indent = Math.min(...snippet.map(({ text }) => text.search(/\S|$/)));
  return Object.assign(entryItem(entry), {
    description: cell ? `cell ${cell.index + 1}` : `line ${cursor.line + 1}`,
    collapsibleState: snippet.length ? Expanded : None,
    children: snippet.map((line) => lineNode(entry, line, indent)),
  });
}

function lineNode(entry: Entry, line: SnippetLine, indent: number): Node {
  const { text, marks, start } = line;
  const upTo = (end?: number) => text.slice(indent, end).replaceAll("\t", "    ");
  const highlights = marks.map(([from, to]): [number, number] => [
    upTo(from).length,
    upTo(to).length,
  ]);
  return Object.assign(new vscode.TreeItem({ label: upTo(), highlights }), {
    id: `${entry.id} ${entry.snippet.indexOf(line)}`,
    tooltip: `${start.line + 1}: ${text.trim()}`,
    command: openCommand({ ...entry, cursor: start }),
  });
}
