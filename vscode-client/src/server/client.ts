import { homedir } from "node:os";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { setTimeout as delay } from "node:timers/promises";
import type * as vscode from "vscode";
import * as lsp from "vscode-languageclient/node";
import { lastLines } from "../text";
import { showServerMessage } from "../ui/notifications";
import { documentMiddleware, DOCUMENTS } from "./documents";
import type { Program } from "./program";
import { serverSettings } from "./settings";

const KEPT_OF_STDERR = 2000;
// The end of stderr may come after that of the connection.
const STDERR_MS = 200;

/** One client for the window. It tells the server of every workspace folder. */
export class Client extends lsp.LanguageClient {
  /** Called when a server that has run is no longer started again after a crash. */
  onDidGiveUp: (() => Promise<void>) | undefined;
  private stderr = "";
  private hasRun = false;

  constructor(program: Program, log: vscode.LogOutputChannel) {
    const copyToLog = (input: Readable) => {
      this.stderr = "";
      createInterface({ input }).on("line", (line) => {
        log.error(line);
        this.stderr = `${this.stderr}\n${line}`.slice(-KEPT_OF_STDERR);
      });
    };
    super(
      "findfn",
      "findfn",
      { ...program, options: { cwd: homedir() } },
      {
        documentSelector: DOCUMENTS,
        initializationOptions: serverSettings,
        initializationFailedHandler: () => false,
        errorHandler: {
          error: (...details) => restarts.error(...details),
          closed: async () => {
            // A server that has never run would only fail again.
            if (!this.hasRun) return { action: lsp.CloseAction.DoNotRestart };
            const verdict = await restarts.closed();
            if (verdict.action === lsp.CloseAction.DoNotRestart) void this.onDidGiveUp?.();
            return verdict;
          },
        },
        middleware: {
          ...documentMiddleware(() => this),
          // The client's own answer would be the raw section, with its paths unchecked.
          workspace: {
            configuration: ({ items }) =>
              items.map(({ section }) => (section === "findfn" ? serverSettings() : null)),
          },
        },
        outputChannel: log,
        revealOutputChannelOn: lsp.RevealOutputChannelOn.Never,
        stdioOptions: { stdout: copyToLog, stderr: copyToLog },
      },
    );
    const restarts = this.createDefaultErrorHandler();
    this.onDidChangeState(({ newState }) => (this.hasRun ||= newState === lsp.State.Running));
    this.onNotification(lsp.ShowMessageNotification.type, ({ type, message }) =>
      showServerMessage(message, type === lsp.MessageType.Error),
    );
  }

  /** The last lines that a server which has ended wrote to stderr. */
  async lastWords(): Promise<string> {
    await delay(STDERR_MS);
    return lastLines(this.stderr);
  }

  /** Only logs. `Server` reports a failure once, with its cause. */
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }

  protected override fillInitializeParams(params: lsp.InitializeParams): void {
    super.fillInitializeParams(params);
    params.capabilities.experimental = { findfnStatusChanged: true };
    // Our status bar item shows progress. The standard report would show it a second time.
    params.capabilities.window = { ...params.capabilities.window, workDoneProgress: false };
  }
}
