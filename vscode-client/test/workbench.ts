// A real VS Code: code-server with the .vsix installed, and a Chromium that shows it.

import { execFileSync, spawn, type ChildProcess } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import * as path from "node:path";
import { chromium, type Browser } from "playwright-core";
import { eventually } from "./eventually";
import { Window } from "./window";

const CODE_SERVER = path.resolve("../.tools/code-server");
const NODE = path.join(CODE_SERVER, "bin/node");
const ENTRY = path.join(CODE_SERVER, "share/code-server/out/node/entry.js");

const QUIET_SETTINGS = {
  "chat.disableAIFeatures": true,
  "extensions.autoCheckUpdates": false,
  "extensions.ignoreRecommendations": true,
  "files.autoSave": "off",
  "git.enabled": false,
  "security.workspace.trust.startupPrompt": "never",
  "telemetry.telemetryLevel": "off",
  "workbench.enableExperiments": false,
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
};

export class Workbench {
  /** Holds the home folder, VS Code's data and a copy of the fixtures. */
  readonly folder = fs.realpathSync(fs.mkdtempSync(path.join(tmpdir(), "findfn-vscode-")));
  readonly env: NodeJS.ProcessEnv = {
    ...Object.fromEntries(
      Object.entries(process.env).filter(([name]) => !/^(XDG|UV|PIPX|FINDFN)_/.test(name)),
    ),
    HOME: this.path("home"),
    EXTENSIONS_GALLERY: "{}",
    // Without one, any local process could open a terminal.
    PASSWORD: randomUUID(),
    // Stops VS Code from replacing PATH with a login shell's.
    VSCODE_CLI: "1",
  };
  private server: ChildProcess | undefined;
  private browser: Browser | undefined;

  constructor() {
    fs.cpSync("test/fixtures", this.folder, { recursive: true });
    fs.mkdirSync(this.path("home"));
    this.configure({});
  }

  path(name: string): string {
    return path.resolve(this.folder, name);
  }

  write(name: string, text: string, mode?: number): void {
    fs.mkdirSync(path.dirname(this.path(name)), { recursive: true });
    fs.writeFileSync(this.path(name), text, { mode });
  }

  /** Replaces the user's settings. */
  configure(settings: object): void {
    this.write("data/User/settings.json", JSON.stringify({ ...QUIET_SETTINGS, ...settings }));
  }

  /** Opens a folder or a `.code-workspace` file. */
  async open(target: string, { trusted = true } = {}): Promise<Window> {
    const origin = await this.serve(trusted);
    this.browser = await chromium.launch({
      executablePath: "/usr/bin/chromium",
      args: ["--disable-gpu", "--disable-quic"],
    });
    // Tall enough for every unit of the fixtures: a list draws only the rows in view.
    const page = await this.browser.newPage({ viewport: { width: 1200, height: 1500 } });
    await page.request.post(`${origin}login`, { form: { password: this.env.PASSWORD ?? "" } });
    const kind = target.endsWith(".code-workspace") ? "workspace" : "folder";
    await page.goto(`${origin}?${kind}=${this.path(target)}`, { timeout: 120_000 });
    return new Window(page);
  }

  async close(): Promise<void> {
    await this.browser?.close();
    if (this.server && this.killServer()) await once(this.server, "exit");
    fs.rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
  }

  /** False if it was not running. */
  private killServer(): boolean {
    if (!this.server?.pid || this.server.exitCode !== null || this.server.signalCode) return false;
    return process.kill(-this.server.pid, "SIGKILL");
  }

  private async serve(trusted: boolean): Promise<string> {
    const { env } = this;
    const base = [ENTRY, "--user-data-dir", this.path("data")];
    base.push("--extensions-dir", this.path("extensions"));
    execFileSync(NODE, [...base, "--install-extension", path.resolve("findfn.vsix")], { env });
    const flags = ["--bind-addr=127.0.0.1:0", "--disable-telemetry", "--disable-update-check"];
    flags.push("--disable-getting-started-override", "--disable-proxy");
    if (trusted) flags.push("--disable-workspace-trust");
    const server = spawn(NODE, [...base, ...flags], { env, detached: true });
    this.server = server;
    // In a process group of its own, it would outlive an interrupted run.
    for (const signal of ["SIGINT", "SIGTERM"]) {
      process.once(signal, () => {
        this.killServer();
        process.exit(1);
      });
    }
    let output = "";
    for (const stream of [server.stdout, server.stderr]) {
      stream.on("data", (chunk) => (output += String(chunk)));
    }
    return eventually(() => {
      const origin = /listening on (http\S+)/.exec(output)?.[1];
      if (!origin) throw new Error(`code-server did not start:\n${output}`);
      return origin;
    });
  }
}
