import * as vscode from "vscode";
import * as lsp from "vscode-languageclient/node";
import { messageOf } from "../text";
import { showError } from "../ui/notifications";
import { Client } from "./client";
import { thisSystem, whyBuildFails } from "./failure";
import { bundledProgram, configuredProgram } from "./program";
import type { Hit, SearchParams, SimilarParams, Status } from "./protocol";
import { configuredServer, serverSettings } from "./settings";

/** The server's own status while it runs, and otherwise why it does not. */
export type Condition =
  Status | { state: "starting" } | { state: "stopped"; message: string; setting?: string };

/** The server's life: starting it, and keeping it told of the settings. */
export class Server {
  condition: Condition = { state: "starting" };
  private readonly changes = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changes.event;
  private client: Client | undefined;
  // Two clients at once would clash over the server's commands, so starts and stops take turns.
  private lastTurn = Promise.resolve();
  private readonly subscriptions = vscode.Disposable.from(
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("findfn.serverPath")) void this.restart();
      else if (change.affectsConfiguration("findfn")) this.sendSettings();
    }),
    vscode.workspace.onDidChangeWorkspaceFolders(() => this.sendSettings()),
    vscode.workspace.onDidGrantWorkspaceTrust(() => void this.restart()),
  );

  constructor(
    private readonly build: string,
    private readonly oldestVersion: string,
    private readonly log: vscode.LogOutputChannel,
  ) {}

  search(params: SearchParams, token: vscode.CancellationToken): Promise<Hit[]> {
    return this.runningClient().sendRequest("findfn/search", params, token);
  }

  similar(params: SimilarParams, token: vscode.CancellationToken): Promise<Hit[]> {
    return this.runningClient().sendRequest("findfn/similar", params, token);
  }

  /** The reason for each, by its URI. */
  async skippedFiles(): Promise<Record<string, string>> {
    await this.lastTurn;
    const status = await this.runningClient().sendRequest<{ skippedFiles: Record<string, string> }>(
      "findfn/status",
      { skipped: true },
    );
    return status.skippedFiles;
  }

  async reindex(): Promise<void> {
    await this.lastTurn;
    await this.runningClient().sendRequest("findfn/reindex", {});
  }

  restart(): Promise<void> {
    this.lastTurn = this.lastTurn
      .then(() => this.stop())
      .then(() => this.start())
      .catch((error: unknown) => this.fail(messageOf(error)));
    return this.lastTurn;
  }

  async dispose(): Promise<void> {
    this.subscriptions.dispose();
    await this.stop();
  }

  private async start(): Promise<void> {
    this.report({ state: "starting" });
    const configured = configuredServer();
    try {
      const program = await (configured
        ? configuredProgram(configured, this.oldestVersion)
        : bundledProgram(this.build));
      this.log.info(`Starting ${program.command}`);
      this.client = new Client(program, this.log);
      this.follow(this.client);
      await this.client.start();
    } catch (error) {
      const cause = (await this.client?.lastWords()) || messageOf(error);
      if (configured) this.fail(`Check the setting findfn.serverPath: ${cause}`, "serverPath");
      else
        this.fail(whyBuildFails(this.build, thisSystem()) ?? `The server did not start: ${cause}`);
    }
  }

  private follow(client: Client): void {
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
    client.onDidGiveUp = async () => {
      const cause = await client.lastWords();
      if (client === this.client) this.fail(`The server keeps stopping. ${cause}`.trim());
    };
  }

  private fail(message: string, setting?: string): void {
    this.log.error(message);
    this.report({ state: "stopped", message, setting });
    showError(message, { "Show Log": "findfn.showLog" });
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
