// A multi-root window, which starts out untrusted.

import assert from "node:assert/strict";
import { existsSync, rmSync } from "node:fs";
import { before, describe, test } from "node:test";
import { becomes } from "../eventually";
import { openWindow, window, workbench } from "../workbench";

const program = workbench.path("shop/bin/findfn");
const trace = workbench.path("the-program-ran");

function writeWorkspace(name: string, exclude: string[] = []): void {
  const folders = [{ path: "shop" }, { path: "site", name }];
  const settings = {
    "findfn.serverPath": program,
    "findfn.model": workbench.path("shop"),
    "findfn.exclude": exclude,
  };
  workbench.write("both.code-workspace", JSON.stringify({ folders, settings }));
}

async function files(): Promise<string[]> {
  return [...new Set((await window.places()).map((place) => place.replace(/:\d+$/, "")))].sort();
}

describe("several folders", () => {
  before(async () => {
    rmSync(workbench.path("shop/.vscode"), { recursive: true, force: true });
    workbench.write(program, `#!/bin/sh\n: >${trace}\n`, 0o755);
    writeWorkspace("Web Site");
    await openWindow("both.code-workspace", { "security.workspace.trust.enabled": true });
  });

  test("an untrusted workspace chooses neither the executable nor the model", async () => {
    await becomes(window.status, ["findfn: 6 files"]);
    assert.ok(!existsSync(trace));
  });

  test("one search covers every folder, and path: takes the paths that it shows", async () => {
    await window.search("parse a date from a string");
    await becomes(async () => (await window.places())[0], "Web Site/dates.go:6");
    assert.ok((await window.places()).includes("shop/draft.py:1"));
    await window.input.fill('date path:"Web Site/dates.go" path:shop/storage');
    await becomes(files, ["Web Site/dates.go", "shop/storage/files.py"]);
  });

  test("findfn.exclude takes those paths too, after a folder is renamed", async () => {
    // VS Code tells extensions nothing of a setting that changes together with the folders.
    writeWorkspace("www");
    await window.search("date lang:python lang:go");
    await becomes(files, /www\/dates/);
    writeWorkspace("www", ["shop/billing", "www/dates.go"]);
    await becomes(files, ["shop/draft.py", "shop/storage/files.py"]);
  });

  test("a folder's own settings hold in that folder alone", async () => {
    writeWorkspace("www");
    const settings = { "findfn.exclude": ["draft.py", "*.go"], "findfn.maxFileSize": 400 };
    workbench.write("shop/.vscode/settings.json", JSON.stringify(settings));
    await window.search("date lang:python lang:go");
    await becomes(files, ["shop/billing/invoice.py", "www/dates.go"]);
  });

  test("once trusted, the workspace's executable is tried", async () => {
    await window.command("Workspaces: Manage Workspace Trust");
    await window.page
      .getByRole("button", { name: /^Trust( |,|$)/ })
      .first()
      .click();
    await becomes(window.notifications, /findfn\.serverPath: .* is not the findfn server/);
    assert.ok(existsSync(trace));
  });
});
