// VS Code hides an untrusted workspace's own `serverPath` and `model`. A user's relative path
// would still lead into that workspace, so it is ignored here.

import { homedir } from "node:os";
import * as path from "node:path";
import * as vscode from "vscode";

export function configuredServer(): string | undefined {
  return pathSetting("serverPath");
}

/** The server checks these, and names a wrong one. */
export function serverSettings(): Record<string, unknown> {
  const settings = vscode.workspace.getConfiguration("findfn");
  return {
    exclude: settings.get("exclude"),
    maxFileSize: settings.get("maxFileSize"),
    workers: settings.get("workers"),
    model: pathSetting("model"),
  };
}

/** Folders that no program may be started from. */
export function untrustedFolders(): string[] {
  return vscode.workspace.isTrusted ? [] : workspaceFolders();
}

function pathSetting(name: string): string | undefined {
  const value = vscode.workspace.getConfiguration("findfn").get(name);
  if (typeof value !== "string" || !value) return undefined;
  const expanded = value
    .replace(/^~(?=$|[/\\])/, () => homedir())
    .replace(/^\$\{workspaceFolder\}/, ".");
  if (path.isAbsolute(expanded)) return expanded;
  const [root] = workspaceFolders();
  return root && vscode.workspace.isTrusted ? path.resolve(root, expanded) : undefined;
}

function workspaceFolders(): string[] {
  return (vscode.workspace.workspaceFolders ?? []).map((folder) => folder.uri.fsPath);
}
