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
  const chosen = await vscode.window.showQuickPick(rows, {
    title: `findfn: ${count(rows.length, "Skipped File")}`,
    placeHolder: rows.length ? "Filter by path or reason" : "No file was skipped.",
    matchOnDescription: true,
  });
  if (!chosen) return;
  const { file } = chosen;
  const isFolder = await vscode.workspace.fs.stat(file).then(
    ({ type }) => Boolean(type & vscode.FileType.Directory),
    () => false,
  );
  await vscode.commands.executeCommand(isFolder ? "revealInExplorer" : "vscode.open", file);
}
