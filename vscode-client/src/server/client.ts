import { homedir } from "node:os";
import type * as vscode from "vscode";
import * as lsp from "vscode-languageclient/node";
import { showServerMessage } from "../ui/notifications";
import { documentMiddleware, DOCUMENTS } from "./documents";
import { serverSettings } from "./settings";

class FindfnClient extends lsp.LanguageClient {
  protected override fillInitializeParams(params: lsp.InitializeParams): void {
    super.fillInitializeParams(params);
    params.capabilities.experimental = { findfnStatusChanged: true };
    // Our status bar item shows progress. The standard report would show it a second time.
    params.capabilities.window = { ...params.capabilities.window, workDoneProgress: false };
  }
}

/** One client for the window. It tells the server of every workspace folder. */
export function createClient(program: string, log: vscode.LogOutputChannel): lsp.LanguageClient {
  const client: lsp.LanguageClient = new FindfnClient(
    "findfn",
    "findfn",
    { command: program, args: ["serve"], options: { cwd: homedir() } },
    {
      documentSelector: DOCUMENTS,
      initializationOptions: serverSettings,
      middleware: {
        ...documentMiddleware(() => client),
        // The client's own answer would be the raw section, with its paths unchecked.
        workspace: {
          configuration: ({ items }) =>
            items.map(({ section }) => (section === "findfn" ? serverSettings() : null)),
        },
      },
      outputChannel: log,
      revealOutputChannelOn: lsp.RevealOutputChannelOn.Never,
    },
  );
  client.onNotification(lsp.ShowMessageNotification.type, ({ type, message }) =>
    showServerMessage(message, type === lsp.MessageType.Error),
  );
  return client;
}
