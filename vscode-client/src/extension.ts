import * as vscode from "vscode";
import { registerCommands } from "./commands";
import { Installer } from "./server/installer";
import { Server } from "./server/server";
import { createStatusBarItem } from "./ui/statusBar";

let server: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const { version } = context.extension.packageJSON as { version: string };
  const log = vscode.window.createOutputChannel("findfn", { log: true });
  const environment = vscode.Uri.joinPath(context.globalStorageUri, "server").fsPath;
  const wheel = context.asAbsolutePath(`wheel/findfn-${version}-py3-none-any.whl`);

  server = new Server(version, environment, log);
  const installer = new Installer(server, wheel, environment, log);
  context.subscriptions.push(
    log,
    installer,
    createStatusBarItem(server),
    ...registerCommands(server, installer, context.workspaceState, log),
  );
  void server.restart().then(() => installer.offerOnce(context.globalState, version));
}

export async function deactivate(): Promise<void> {
  await server?.dispose();
}
