// A real VS Code: code-server with the .vsix installed, and a Chromium that shows it.

import assert from "node:assert/strict";
import { execFileSync, spawn, type ChildProcess } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import * as path from "node:path";
import { chromium, type Browser } from "playwright-core";
import type { Hit } from "../src/server/protocol";
import { eventually } from "./eventually";
import { KEYS, Window } from "./window";

const CODE_SERVER = path.resolve("../.tools/code-server");
const NODE = path.join(CODE_SERVER, "bin/node");
const ENTRY = path.join(CODE_SERVER, "share/code-server/out/node/entry.js");
const VSIX = path.resolve("findfn.vsix");

const QUIET_SETTINGS = {
  "chat.disableAIFeatures": true,
  "editor.cursorBlinking": "solid",
  "editor.minimap.enabled": false,
  "extensions.autoCheckUpdates": false,
  "extensions.ignoreRecommendations": true,
  "files.autoSave": "off",
  "git.enabled": false,
  "security.workspace.trust.enabled": false,
  "security.workspace.trust.startupPrompt": "never",
  "telemetry.telemetryLevel": "off",
  "terminal.integrated.gpuAcceleration": "off",
  "terminal.integrated.shellIntegration.enabled": false,
  "workbench.enableExperiments": false,
  "workbench.reduceMotion": "on",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
};

class Workbench {
  /** Holds the home folder, VS Code's data and a copy of the fixtures. */
  readonly folder = fs.realpathSync(fs.mkdtempSync(path.join(tmpdir(), "findfn-vscode-")));
  readonly env: NodeJS.ProcessEnv = {
    HOME: this.path("home"),
    // An empty folder: there is no findfn, Python or compiler.
    PATH: this.path("bin"),
    SHELL: "/bin/bash",
    EXTENSIONS_GALLERY: "{}",
    // Without one, any local process could open a terminal.
    PASSWORD: randomUUID(),
    // Stops VS Code from replacing PATH with a login shell's.
    VSCODE_CLI: "1",
  };
  private server: ChildProcess | undefined;
  private origin = "";
  private browser: Browser | undefined;

  constructor() {
    fs.cpSync("test/fixtures", this.folder, { recursive: true });
    fs.mkdirSync(this.path("home"));
    fs.mkdirSync(this.path("bin"));
    this.configure({});
    const bindings = Object.entries(KEYS).map(([command, key]) => ({ command, key }));
    this.write("data/User/keybindings.json", JSON.stringify(bindings));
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

  /** A path in the build that the installed extension carries. */
  inBuild(name: string): string {
    const extension = fs.readdirSync(this.path("extensions")).find((each) => /^findfn/.test(each));
    return this.path(`extensions/${extension ?? ""}/bundled/${name}`);
  }

  /** The titles that the command line gives for a search in a folder. */
  ranking(folder: string, ...args: string[]): string[] {
    const command = ["-I", "-m", "findfn.cli", "search", "--json", "-n", "50", ...args];
    const options = { cwd: this.path(folder), env: this.env, encoding: "utf8" } as const;
    const output = execFileSync(this.inBuild("python/bin/python3"), command, options);
    const hits = JSON.parse(output) as Hit[];
    assert.ok(hits.length > 2);
    return hits.map(({ title }) => title);
  }

  async start(): Promise<Window> {
    const browser = chromium.launch({
      executablePath: "/usr/bin/chromium",
      args: ["--disable-gpu", "--disable-quic"],
    });
    [this.origin, this.browser] = await Promise.all([this.serve(), browser]);
    const page = await this.browser.newPage({
      // Tall enough for every unit of the fixtures: a list draws only the rows in view.
      viewport: { width: 1200, height: 1500 },
      permissions: ["clipboard-read", "clipboard-write"],
    });
    await page.request.post(`${this.origin}login`, { form: { password: this.env.PASSWORD ?? "" } });
    return new Window(page);
  }

  /** The address of a folder, a `.code-workspace` file, or a window with neither. */
  urlOf(target?: string): string {
    if (!target) return `${this.origin}?ew=true`;
    const kind = target.endsWith(".code-workspace") ? "workspace" : "folder";
    return `${this.origin}?${kind}=${this.path(target)}`;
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

  private async serve(): Promise<string> {
    const { env } = this;
    const base = [ENTRY, "--user-data-dir", this.path("data")];
    base.push("--extensions-dir", this.path("extensions"));
    execFileSync(NODE, [...base, "--install-extension", VSIX], { env });
    const flags = ["--bind-addr=127.0.0.1:0", "--disable-telemetry", "--disable-update-check"];
    flags.push("--disable-getting-started-override", "--disable-proxy");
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

// Starting one is slow, so the suites share it, and each opens a window of its own.
export const workbench = new Workbench();
export const window = await workbench.start();

export async function openWindow(target?: string, settings: object = {}): Promise<void> {
  await window.page.goto("about:blank");
  workbench.configure(settings);
  await window.page.goto(workbench.urlOf(target), { timeout: 120_000 });
}
