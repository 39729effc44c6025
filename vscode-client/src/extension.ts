import { rm } from "node:fs/promises";
import * as vscode from "vscode";
import { registerCommands } from "./commands";
import { Server } from "./server/server";
import { configuredServer } from "./server/settings";
import { messageOf } from "./text";
import { isWithin } from "./ui/moves";
import { lockLibraryFiles } from "./ui/readOnly";
import { RecentSearches } from "./ui/recentSearches";
import { ResultsView } from "./ui/resultsView";
import { createStatusBarItem } from "./ui/statusBar";

let server: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const { version } = context.extension.packageJSON as { version: string };
  const log = vscode.window.createOutputChannel("findfn", { log: true });
  server = new Server(context.asAbsolutePath("bundled"), version, log);
  const recent = new RecentSearches(context.workspaceState);
  const results = new ResultsView(server, recent);
  context.subscriptions.push(
    log,
    recent,
    results,
    createStatusBarItem(server),
    lockLibraryFiles(context.workspaceState),
    ...registerCommands(server, results, recent, log),
  );
  void server.restart();
  removeInstalledServer(context).catch((error: unknown) => log.warn(messageOf(error)));
}

export async function deactivate(): Promise<void> {
  await server?.dispose();
}

/** Up to 0.3.0, the extension installed its server here. */
async function removeInstalledServer(context: vscode.ExtensionContext): Promise<void> {
  const folder = vscode.Uri.joinPath(context.globalStorageUri, "server").fsPath;
  const configured = configuredServer();
  if (configured && isWithin(vscode.Uri.file(configured), vscode.Uri.file(folder))) return;
  await rm(folder, { recursive: true, force: true });
}
