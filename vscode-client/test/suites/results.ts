// The results view, and what leads to it. At most two editors may be open.

import assert from "node:assert/strict";
import { afterEach, before, describe, test } from "node:test";
import { becomes, stays } from "../eventually";
import { openWindow, window, workbench } from "../workbench";

const MAIL = `def send_email(smtp):
    smtp.send()


def bounce(smtp):
    smtp.reject_email()
`;
const TOKEN = ["ghp", "R7x2LqP9sVb4NcT8mWz1KdY6hJf3GaE5uQo0"].join("_");
const QUERY = "send an email lang:python kind:method";

const row = (pane: string, text: string) =>
  window.pane(pane).getByRole("treeitem").filter({ hasText: text });

async function pressInTitle(pane: string, name: string): Promise<void> {
  await window.pane(pane).locator(".pane-header").hover();
  await window.pane(pane).getByRole("button", { name }).first().click();
}

describe("the results view", () => {
  before(async () => {
    workbench.write("desk/post/mail.py", MAIL);
    workbench.write("desk/clock.py", "def tick(timer):\n    timer.advance()\n");
    workbench.write("desk/deploy.yaml", `publish:\n  token: ${TOKEN}\n`);
    workbench.write("desk/report.log", "sending the email failed\n  for lang:klingon\n");
    await openWindow("desk", {
      "workbench.editor.limit.enabled": true,
      "workbench.editor.limit.value": 2,
    });
    await becomes(window.status, ["findfn: 3 files"]);
  });
  afterEach(window.closeEditors);

  test("at the limit of open editors, a preview closes no tab", async () => {
    await window.openFile("deploy.yaml");
    await window.search("send an email");
    await becomes(window.tabs, ["deploy.yaml", "mail.py"]);
    await window.openFile("clock.py");
    await becomes(window.tabs, ["deploy.yaml", "clock.py"]);
    await window.search("send an email");
    await becomes(window.best, "send_email");
    await stays(window.tabs, ["deploy.yaml", "clock.py"]);
    await window.input.fill("publish lang:yaml");
    await becomes(window.activeTab, ["deploy.yaml"]);
  });

  test("it groups hits by file, with snippets that open their lines and follow edits", async () => {
    await window.search(QUERY);
    await window.page.getByLabel("Show in the Results View").click();
    const rows = (call: string) => [
      ...["mail.py", "send_email", "def send_email(smtp):", call],
      ...["bounce", "def bounce(smtp):", "smtp.reject_email()"],
      ...["clock.py", "tick", "def tick(timer):", "timer.advance()"],
    ];
    await becomes(window.results, rows("smtp.send()"));
    assert.equal(await window.resultsHeading(), `“${QUERY}”`);
    assert.deepEqual(await row("Results", "smtp.send()").locator(".highlight").allInnerTexts(), [
      "send",
    ]);
    await row("Results", "smtp.send()").dblclick();
    await becomes(window.cursor, ["Ln 2, Col 5"]);
    await becomes(window.editorHasFocus, true);
    await window.page.keyboard.insertText("my_");
    await window.press("Control+Home", "Enter");
    await becomes(window.results, rows("my_smtp.send()"));
    const places = (await window.resultPlaces()).filter(Boolean);
    assert.deepEqual(places, ["post", "line 2", "line 6", "line 1"]);
    await window.command("View: Revert and Close Editor");
  });

  test("it keeps its hits until Refresh", async () => {
    await window.command("findfn: New Search in the Results View");
    await becomes(window.title, /^findfn: Search Code/);
    await window.input.fill("advance the timer path:clock*");
    await window.press("Enter");
    await becomes(window.activeTab, ["clock.py"]);
    const rows = ["clock.py", "tick", "def tick(timer):", "timer.advance()"];
    await becomes(window.results, rows);
    workbench.write("desk/clockwork.py", "def wind(): pass\n");
    await becomes(window.status, ["findfn: 4 files"]);
    assert.deepEqual(await window.results(), rows);
    await pressInTitle("Results", "Refresh Results");
    await becomes(window.results, [...rows, "clockwork.py", "wind", "def wind(): pass"]);
  });

  test("recent searches run again, a snippet hides secrets, and no close match is said", async () => {
    const foreign = "decode a jpeg photograph's exif orientation";
    for (const query of ["publish token lang:yaml", foreign]) {
      await window.search(query);
      await window.page.getByLabel("Show in the Results View").click();
      await becomes(async () => (await window.recent())[0], query);
    }
    await becomes(window.resultsHeading, `No close match for “${foreign}”`);
    await becomes(window.results, /,tick,/);
    await row("Recent Searches", "publish token").click();
    await becomes(window.results, /^deploy\.yaml,.*,token:/);
    assert.ok(!String(await window.results()).includes(TOKEN.slice(4)));
    await pressInTitle("Recent Searches", "Clear Recent Searches");
    await becomes(window.recent, []);
  });

  test("in a project with no libraries, it says so and offers the setting", async () => {
    await window.search("send an email in:libraries");
    await window.page.getByLabel("Show in the Results View").click();
    await becomes(window.results, ["No results", "No library was found"]);
    await becomes(window.resultsHeading, "“send an email in:libraries” in Libraries");
  });

  test("Search for Selection in the editor's menu takes no word for a filter", async () => {
    await window.openFile("report.log");
    await window.press("Control+a");
    const line = window.page.locator(".view-line").getByText("sending");
    await window.chooseFromMenu(line, "Search for Selection");
    await becomes(window.resultsHeading, /“sending the email failed for lang:klingon”/);
    await becomes(async () => (await window.results())[0], "mail.py");
    const recent = await row("Recent Searches", "sending").getAttribute("aria-label");
    assert.match(recent ?? "", /failed\n {2}for/);
  });

  test("Search for Selection in the terminal's menu searches for a traceback", async () => {
    const frame = 'File "/srv/app/clock.py", line 2, in tick';
    const lines = `Traceback (most recent call last):\n  ${frame}\n    timer.advance()\nOSError: path:/var/run\n`;
    workbench.write("home/.bashrc", `PS1=; printf %s '${lines}'`);
    await window.command("Terminal: Create New Terminal (In Active Workspace)");
    const terminal = window.page.locator(".xterm-screen");
    await becomes(() => terminal.innerText(), /OSError/);
    await window.command("Terminal: Select All");
    await window.chooseFromMenu(terminal, "Search for Selection");
    await becomes(window.resultsHeading, /“Traceback \(most recent call last\): File/);
    await becomes(async () => (await window.results()).slice(0, 2), ["clock.py", "tick"]);
  });
});
