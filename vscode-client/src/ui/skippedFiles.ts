import * as vscode from "vscode";
import type { Server } from "../server/server";
import { count, withoutIcons } from "../text";

export async function showSkippedFiles(server: Server): Promise<void> {
  const rows = Object.entries(await server.skippedFiles())
    .sort(([, a], [, b]) => a.localeCompare(b))
    .map(([uri, reason]) => {
      const file = vscode.Uri.parse(uri);
      const label = withoutIcons(vscode.workspace.asRelativePath(file));
      return { file, label, description: withoutIcons(reason) };
    });
  const { condition } = server;
  const libraries = Object.entries(
    ("libraries" in condition && condition.libraries?.skipped) || {},
  );
  const libraryRows = libraries.map(([name, reason]) => {
    const label = `$(library) ${withoutIcons(name)}`;
    return { file: undefined, label, description: withoutIcons(reason) };
  });
  const all = [...libraryRows, ...rows];
  const more = libraries.length ? ` and ${count(libraries.length, "Library", "Libraries")}` : "";
  const chosen = await vscode.window.showQuickPick(all, {
    title: `findfn: ${count(rows.length, "Skipped File")}${more}`,
    placeHolder: all.length ? "Filter by path or reason" : "No file was skipped.",
    matchOnDescription: true,
  });
  const file = chosen?.file;
  if (!file) return;
  const isFolder = await vscode.workspace.fs.stat(file).then(
    ({ type }) => Boolean(type & vscode.FileType.Directory),
    () => false,
  );
  await vscode.commands.executeCommand(isFolder ? "revealInExplorer" : "vscode.open", file);
}
