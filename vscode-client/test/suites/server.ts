// The build that the .vsix carries, in a window with no folder.

import assert from "node:assert/strict";
import { chmodSync, existsSync, renameSync, writeFileSync } from "node:fs";
import { before, describe, test } from "node:test";
import { becomes } from "../eventually";
import { openWindow, window, workbench } from "../workbench";

const OLD_COPY = "data/User/globalStorage/findfn.findfn/server/bin/findfn";
const RUNS = ["findfn: 1 file"];

function chooseServer(path: string): void {
  workbench.write("data/Machine/settings.json", JSON.stringify({ "findfn.serverPath": path }));
}

async function withoutFile(name: string, check: (file: string) => Promise<void>): Promise<void> {
  const file = workbench.inBuild(name);
  renameSync(file, `${file}.kept`);
  try {
    await check(file);
  } finally {
    renameSync(`${file}.kept`, file);
  }
}

describe("the server", () => {
  before(async () => {
    workbench.write(OLD_COPY, "");
    chooseServer("");
    await openWindow();
  });

  test("it starts with nothing on PATH, asks nothing, and removes the old installed copy", async () => {
    await becomes(window.status, ["findfn: nothing to search"]);
    await window.command("File: New Untitled Text File");
    await becomes(window.editorHasFocus, true);
    await window.page.keyboard.insertText("Water the tomatoes at dusk.");
    await window.search("water the tomatoes");
    await becomes(async () => (await window.places())[0], "Untitled-1:1");
    assert.deepEqual(await window.notifications(), []);
    assert.ok(!existsSync(workbench.path(OLD_COPY)));
  });

  test("with no folder, the picker and the tooltip say so, and offer to open one", async () => {
    await window.search("tomatoes");
    await becomes(async () => (await window.names()).slice(1), ["Open a folder"]);
    await becomes(window.statusTooltip, /No folder is open/);
    await window.rows.filter({ hasText: "Open a folder" }).click();
    await becomes(window.title, /Open Folder/);
  });

  test("a build that fails gives the end of its stderr, in one notification", async () => {
    await withoutFile("python/lib/python3.11/site-packages/onnxruntime", async () => {
      await window.command("findfn: Restart Server");
      await becomes(window.notifications, /The server .*No module named 'onnxruntime'$/);
      assert.equal((await window.notifications()).length, 1);
    });
  });

  test("a build for another platform is named", async () => {
    await withoutFile("python/bin/python3", async (file) => {
      writeFileSync(file, Buffer.from("cffaedfe0c000001", "hex"), { mode: 0o755 });
      await window.command("findfn: Restart Server");
      await becomes(window.statusTooltip, /is for darwin-arm64\. Install the one for linux-/);
    });
  });

  test("lost execute bits are restored", async () => {
    chmodSync(workbench.inBuild("python/bin/python3"), 0o644);
    await window.search("");
    await becomes(window.best, "Restart the server");
    await window.press("Enter");
    await becomes(window.status, RUNS);
  });

  test("findfn.serverPath runs another server, unless that is too old", async () => {
    workbench.write("home/old", "#!/bin/sh\necho findfn 0.0.9\n", 0o755);
    chooseServer("~/old");
    await window.search("");
    await becomes(window.best, "Change the setting findfn.serverPath");
    assert.match(String(await window.details()), /is version 0\.0\.9/);

    const server = `${workbench.inBuild("python/bin/python3")} -I -m findfn.cli`;
    workbench.write("home/new", `#!/bin/sh\n: >~/ran-$1\nexec ${server} "$@"\n`, 0o755);
    chooseServer("~/new");
    await becomes(window.status, RUNS);
    assert.ok(existsSync(workbench.path("home/ran-serve")));
    chooseServer("");
    await window.command("View: Revert and Close Editor");
  });
});
