import { homedir } from "node:os";
import type * as vscode from "vscode";
import * as lsp from "vscode-languageclient/node";
import { showServerMessage } from "../ui/notifications";
import { serverSettings } from "./settings";

const LANGUAGES =
  "c cpp csharp go java javascript javascriptreact php python ruby rust typescript typescriptreact";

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
      documentSelector: [
        ...LANGUAGES.split(" ").map((language) => ({ scheme: "file", language })),
        // VS Code has no language id for Kotlin until another extension adds one.
        { scheme: "file", pattern: "**/*.{kt,kts}" },
      ],
      initializationOptions: serverSettings,
      middleware: {
        // VS Code keeps a document for minutes after its tab closes, even once its file is gone.
        // Saying that it is saved stops the server from searching it as a new, unsaved file.
        async didOpen(document, next) {
          await next(document);
          if (document.isDirty) return;
          await client.sendNotification(lsp.DidSaveTextDocumentNotification.type, {
            textDocument: client.code2ProtocolConverter.asTextDocumentIdentifier(document),
          });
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
