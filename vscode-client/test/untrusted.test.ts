import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { after, before, test } from "node:test";
import { becomes } from "./eventually";
import type { Window } from "./window";
import { Workbench } from "./workbench";

const workbench = new Workbench();
const program = workbench.path("shop/bin/findfn");
const trace = workbench.path("the-program-ran");
let window: Window;

before(async () => {
  workbench.write(program, `#!/bin/sh\ntouch ${trace}\n`, 0o755);
  workbench.env.PATH = `${workbench.path("shop/bin")}:${process.env.PATH ?? ""}`;
  const folders = [{ path: "shop" }, { path: "site" }];
  const settings = { "findfn.serverPath": program, "findfn.model": workbench.path("shop") };
  workbench.write("both.code-workspace", JSON.stringify({ folders, settings }));
  window = await workbench.open("both.code-workspace", { trusted: false });
});
after(() => workbench.close());

test("an untrusted workspace chooses neither the executable nor the model", async () => {
  await becomes(window.status, ["findfn: 6 files"]);
  assert.ok(!existsSync(trace));
});

test("one search covers every folder of a multi-root window", async () => {
  await window.search("parse a date from a string");
  await becomes(async () => (await window.places())[0], "site/dates.go:6");
  assert.ok((await window.places()).includes("shop/draft.py:1"));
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
