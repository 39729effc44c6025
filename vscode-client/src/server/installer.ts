import * as vscode from "vscode";
import { messageOf } from "../text";
import { showError, showInformation } from "../ui/notifications";
import { createEnvironment, findPython } from "./environment";
import { explainFailure, stepOf } from "./pipOutput";
import { ProgramFailed } from "./programs";
import type { Server } from "./server";
import { untrustedFolders } from "./settings";

const OFFERED_VERSION = "offeredVersion";

/** Offers the wheel that the extension carries, and installs it. */
export class Installer implements vscode.Disposable {
  private running: AbortController | undefined;

  constructor(
    private readonly server: Server,
    private readonly wheel: string,
    private readonly environment: string,
    private readonly log: vscode.LogOutputChannel,
  ) {}

  /** Every new window would ask again. The status bar and the picker keep the offer open. */
  async offerOnce(memory: vscode.Memento, version: string): Promise<void> {
    const { condition } = this.server;
    if (condition.state !== "missing" || memory.get(OFFERED_VERSION) === version) return;
    await memory.update(OFFERED_VERSION, version);
    showInformation(
      `${condition.message} Install the copy that comes with this extension? ` +
        "It needs Python 3.11 or newer and a C++ compiler, and pip downloads its dependencies.",
      { Install: "findfn.installServer" },
    );
  }

  async install(): Promise<void> {
    if (this.running) return;
    const running = (this.running = new AbortController());
    try {
      await this.server.reinstall(() => this.installWithProgress(running));
      if (!["missing", "stopped"].includes(this.server.condition.state)) {
        showInformation("The server is installed.", { "Search Code": "findfn.searchCode" });
      }
    } catch (error) {
      if (running.signal.aborted) return;
      const why = error instanceof ProgramFailed ? explainFailure(error.lines) : messageOf(error);
      this.log.error(why);
      showError(`The server could not be installed. ${why}`, {
        "Try Again": "findfn.installServer",
        "Show Log": "findfn.showLog",
      });
    } finally {
      this.running = undefined;
    }
  }

  dispose(): void {
    this.running?.abort();
  }

  private async installWithProgress(running: AbortController): Promise<void> {
    const title = "Installing the findfn server";
    await vscode.window.withProgress(
      { title, location: vscode.ProgressLocation.Notification, cancellable: true },
      async (progress, token) => {
        token.onCancellationRequested(() => running.abort());
        const python = await findPython(untrustedFolders(), running.signal);
        this.log.info(`Installing ${this.wheel} into ${this.environment} with ${python}`);
        await createEnvironment(python, this.environment, this.wheel, running.signal, (line) => {
          this.log.info(line);
          const message = stepOf(line);
          if (message) progress.report({ message });
        });
      },
    );
  }
}
