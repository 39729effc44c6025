// A library's file opens read-only. Under a scheme of our own, it would lose Go to Definition and
// breakpoints. So it stays a file, and gets VS Code's "read-only in session", which only a command
// on the active editor can set.

import * as vscode from "vscode";
import { fileOf } from "./viewSnapshot";

const LOCK = "workbench.action.files.setActiveEditorReadonlyInSession";
const UNLOCK = "workbench.action.files.resetActiveEditorReadonlyInSession";
const KEY = "libraryFiles";

/** Libraries' files that a click or a key may open at any moment. */
const expected = new Set<string>();
const locked = new Set<string>();
let lastTurn = Promise.resolve();

/** One that the user has open already stays as it is. */
export function expectLibraryFile(uri: vscode.Uri): void {
  if (!openFiles().includes(uri.toString())) expected.add(uri.toString());
}

export function isLibraryFile(uri: vscode.Uri): boolean {
  return expected.has(uri.toString());
}

/** A window that is opened again has its tabs back, but not their locks. */
export function lockLibraryFiles(memory: vscode.Memento): vscode.Disposable {
  for (const file of memory.get<string[]>(KEY, [])) expected.add(file);
  const follow = () => {
    void lockActiveFile();
    const open = openFiles().filter((file) => expected.has(file));
    if (String(open) !== String(memory.get(KEY, []))) void memory.update(KEY, open);
  };
  void lockActiveFile();
  const { tabGroups } = vscode.window;
  return vscode.Disposable.from(
    tabGroups.onDidChangeTabs(follow),
    tabGroups.onDidChangeTabGroups(follow),
  );
}

/** Does nothing unless it is a library's. */
export function lockActiveFile(): Promise<void> {
  lastTurn = lastTurn.then(lock).catch(() => undefined);
  return lastTurn;
}

async function lock(): Promise<void> {
  const file = activeFile();
  if (!file || !expected.has(file) || locked.has(file)) return;
  // Its edits could no longer be saved.
  if (vscode.window.tabGroups.activeTabGroup.activeTab?.isDirty) return;
  await vscode.commands.executeCommand(LOCK);
  const now = activeFile();
  if (now === file) locked.add(file);
  // Another tab came first, and may have got the lock.
  else if (now && !expected.has(now)) await vscode.commands.executeCommand(UNLOCK);
}

function activeFile(): string | undefined {
  const tab = vscode.window.tabGroups.activeTabGroup.activeTab;
  return tab && fileOf(tab);
}

function openFiles(): string[] {
  return vscode.window.tabGroups.all.flatMap(({ tabs }) => tabs.flatMap((t) => fileOf(t) ?? []));
}
