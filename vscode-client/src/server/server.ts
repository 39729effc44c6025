import * as vscode from "vscode";
import * as lsp from "vscode-languageclient/node";
import { messageOf } from "../text";
import { showError } from "../ui/notifications";
import { createClient } from "./client";
import { locateServer, ServerMissing } from "./locate";
import type { Hit, SearchParams, SimilarParams, Status } from "./protocol";
import { configuredServer, serverSettings, untrustedFolders } from "./settings";

/** The server's own status while it runs, and otherwise why it does not. */
export type Condition =
  | Status
  | { state: "starting" }
  | { state: "installing" }
  | { state: "missing"; message: string }
  | { state: "stopped"; message: string };

/** The server's life: finding it, starting it, and keeping it told of the settings. */
export class Server {
  condition: Condition = { state: "starting" };
  private readonly changes = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changes.event;
  private client: lsp.LanguageClient | undefined;
  // Two clients at once would clash over the server's commands, so starts and stops take turns.
  private lastTurn = Promise.resolve();
  private readonly subscriptions = vscode.Disposable.from(
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("findfn.serverPath")) void this.restart();
      else if (change.affectsConfiguration("findfn")) this.sendSettings();
    }),
    vscode.workspace.onDidGrantWorkspaceTrust(() => void this.restart()),
  );

  constructor(
    private readonly oldestVersion: string,
    private readonly environment: string,
    private readonly log: vscode.LogOutputChannel,
  ) {}

  search(params: SearchParams, token: vscode.CancellationToken): Promise<Hit[]> {
    return this.runningClient().sendRequest("findfn/search", params, token);
  }

  similar(params: SimilarParams, token: vscode.CancellationToken): Promise<Hit[]> {
    return this.runningClient().sendRequest("findfn/similar", params, token);
  }

  async reindex(): Promise<void> {
    await this.lastTurn;
    await this.runningClient().sendRequest("findfn/reindex", {});
  }

  restart(): Promise<void> {
    return this.inTurn(() => this.start());
  }

  /** Keeps the server stopped while `install` replaces its files. */
  reinstall(install: () => Promise<void>): Promise<void> {
    return this.inTurn(async () => {
      this.report({ state: "installing" });
      try {
        await install();
      } finally {
        await this.start();
      }
    });
  }

  async dispose(): Promise<void> {
    this.subscriptions.dispose();
    await this.stop();
  }

  private inTurn(afterStopping: () => Promise<void>): Promise<void> {
    const turn = this.lastTurn.then(() => this.stop()).then(afterStopping);
    this.lastTurn = turn.catch(() => undefined);
    return turn;
  }

  private async start(): Promise<void> {
    this.report({ state: "starting" });
    try {
      const program = await locateServer({
        configured: configuredServer(),
        environment: this.environment,
        oldestVersion: this.oldestVersion,
        untrusted: untrustedFolders(),
        log: (line) => this.log.info(line),
      });
      this.log.info(`Starting ${program}`);
      this.client = createClient(program, this.log);
      this.follow(this.client);
      await this.client.start();
    } catch (error) {
      const message = messageOf(error);
      this.log.warn(message);
      this.report({ state: error instanceof ServerMissing ? "missing" : "stopped", message });
      // The client announces its own failures, and a missing server gets an offer.
      if (!this.client && !(error instanceof ServerMissing)) showError(message);
    }
  }

  private follow(client: lsp.LanguageClient): void {
    const report = (condition: Condition) => {
      if (client === this.client) this.report(condition);
    };
    client.onNotification("findfn/statusChanged", report);
    // After a crash, the client starts the server again a few times before it gives up.
    client.onDidChangeState(({ newState }) => {
      if (newState === lsp.State.Starting) report({ state: "starting" });
      else if (newState !== lsp.State.Running) {
        report({ state: "stopped", message: "The server stopped unexpectedly." });
      }
    });
  }

  private async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    if (!client) return;
    this.report({ state: "starting" });
    await client.dispose().catch((error: unknown) => this.log.warn(messageOf(error)));
  }

  private sendSettings(): void {
    this.lastTurn
      .then(async () => {
        if (!this.client?.isRunning()) return;
        const settings = { findfn: serverSettings() };
        await this.client.sendNotification(lsp.DidChangeConfigurationNotification.type, {
          settings,
        });
      })
      .catch((error: unknown) => this.log.warn(messageOf(error)));
  }

  private runningClient(): lsp.LanguageClient {
    if (this.client?.isRunning()) return this.client;
    const reason = "message" in this.condition ? this.condition.message : undefined;
    throw new Error(reason ?? "The server has not started yet.");
  }

  private report(condition: Condition): void {
    this.condition = condition;
    this.changes.fire();
  }
}
