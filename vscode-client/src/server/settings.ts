// VS Code hides an untrusted workspace's own `serverPath`, `model` and `libraries`. A user's
// relative path would still lead into that workspace, so it is ignored here.

import { homedir } from "node:os";
import * as path from "node:path";
import * as vscode from "vscode";

export function configuredServer(): string | undefined {
  return pathSetting("serverPath");
}

/** The server checks these, and names a wrong one. */
export function serverSettings(): Record<string, unknown> {
  const settings = vscode.workspace.getConfiguration("findfn");
  // Without a workspace file, the one folder's settings are the window's.
  const folders = (vscode.workspace.workspaceFile && vscode.workspace.workspaceFolders) ?? [];
  const libraries = windowSettings().get("libraries");
  return {
    exclude: settings.get("exclude"),
    maxFileSize: settings.get("maxFileSize"),
    workers: settings.get("workers"),
    model: pathSetting("model"),
    libraries: Array.isArray(libraries)
      ? libraries.flatMap((each) => pathOf(each) ?? [])
      : libraries,
    folders: Object.fromEntries(folders.map((folder) => [folder.uri.toString(), ownOf(folder)])),
  };
}

/** Shows the setting where its value comes from. */
export async function openSetting(name: string): Promise<void> {
  const { workspaceValue, workspaceFolderValue } = windowSettings().inspect(name) ?? {};
  const query = `findfn.${name}`;
  const [first] = vscode.workspace.workspaceFolders ?? [];
  if (workspaceFolderValue !== undefined && first && vscode.workspace.workspaceFile) {
    await vscode.window.showTextDocument(vscode.Uri.joinPath(first.uri, ".vscode/settings.json"));
  } else {
    const command = workspaceValue === undefined ? "openSettings" : "openWorkspaceSettings";
    await vscode.commands.executeCommand(`workbench.action.${command}`, { query });
  }
}

function ownOf(folder: vscode.WorkspaceFolder): Record<string, unknown> {
  const settings = vscode.workspace.getConfiguration("findfn", folder);
  return {
    name: folder.name,
    exclude: settings.inspect("exclude")?.workspaceFolderValue,
    maxFileSize: settings.inspect("maxFileSize")?.workspaceFolderValue,
  };
}

/** A window has one server and one model, so among its folders only the first can choose them. */
function windowSettings(): vscode.WorkspaceConfiguration {
  return vscode.workspace.getConfiguration("findfn", vscode.workspace.workspaceFolders?.[0]);
}

function pathSetting(name: string): string | undefined {
  return pathOf(windowSettings().get(name));
}

function pathOf(value: unknown): string | undefined {
  if (typeof value !== "string" || !value) return undefined;
  const expanded = value
    .replace(/^~(?=$|[/\\])/, () => homedir())
    .replace(/^\$\{workspaceFolder\}/, ".");
  if (path.isAbsolute(expanded)) return expanded;
  const root = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath;
  return root && vscode.workspace.isTrusted ? path.resolve(root, expanded) : undefined;
}
