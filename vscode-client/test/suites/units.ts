// Hits of every kind, in every kind of document, and the references panel as those change.

import assert from "node:assert/strict";
import { renameSync, rmSync } from "node:fs";
import { afterEach, before, describe, test } from "node:test";
import { becomes } from "../eventually";
import { openWindow, window, workbench } from "../workbench";

const MAIL = `def send_email(smtp):
    """Send an email."""
    smtp.send()


def bounce_email(smtp):
    """Return an email to its sender."""
    smtp.reject()
`;

function notebook(...sources: string[][]): string {
  const cells = sources.map((source) => {
    if (source[0]?.startsWith("# ")) return { cell_type: "markdown", metadata: {}, source };
    return { cell_type: "code", execution_count: null, metadata: {}, outputs: [], source };
  });
  const metadata = { language_info: { name: "python" } };
  return JSON.stringify({ cells, metadata, nbformat: 4, nbformat_minor: 4 }, null, 1);
}

describe("units and documents", () => {
  before(async () => {
    const defines = Array.from({ length: 40 }, (_, n) => `#define REG_BANK_${n} ${n}\n`);
    defines[30] = "#define REG_WATCHDOG_TIMEOUT 30\n";
    workbench.write("lab/registers.h", defines.join(""));
    workbench.write("lab/basket.py", 'class Basket:\n    """A shopping basket."""\n');
    workbench.write(
      "lab/notes.md",
      "# Releasing\n\n## Wheels\n\nTag the commit and upload the wheel.\n",
    );
    workbench.write("lab/post/mail.py", MAIL);
    const plot = ["def plot_histogram(ages):\n", '    """Plot a histogram."""\n', "    hist(ages)"];
    const cells = [["seed = 1"], ["import math\n", "\n", ...plot], ["# Conclusions"]];
    workbench.write("lab/study.ipynb", notebook(...cells));
    workbench.write("lab/huge.txt", "Many words.\n".repeat(1000));
    await openWindow("lab", {
      "files.associations": { "mail.py": "plaintext" },
      "findfn.maxFileSize": 5000,
    });
    await becomes(window.status, ["findfn: 5 files"]);
  });
  afterEach(window.closeEditors);

  const discard = () => window.command("View: Revert and Close Editor");

  async function showAll(query: string, names: string[]): Promise<void> {
    await window.search(query);
    await becomes(window.names, names);
    await window.page.getByLabel("Show All in the References Panel").click();
    await becomes(window.references, names);
  }

  test("each kind has its icon, and kind: keeps only that kind", async () => {
    const icons = { method: "method", type: "class", value: "constant", block: "snippet" };
    await window.search("");
    for (const [kind, icon] of Object.entries(icons)) {
      await window.input.fill(`shopping kind:${kind}`);
      await becomes(async () => [...new Set(await window.icons())], [`symbol-${icon}`]);
    }
  });

  test("a run of values opens at the line that matches", async () => {
    await window.search("watchdog timeout");
    await becomes(async () => (await window.places())[0], "registers.h:31");
    await window.press("Enter");
    await becomes(window.cursor, ["Ln 31, Col 1"]);
  });

  test("an unsaved file in another language mode gives its present lines", async () => {
    await window.openFile("mail.py");
    await window.press("Control+Home", "Enter", "Enter");
    await window.search("return an email to its sender");
    await becomes(async () => (await window.places())[0], "post/mail.py:8");
    await window.press("Escape");
    await discard();
  });

  test("a file that is too large is searched once an edit makes it small enough", async () => {
    await window.openFile("huge.txt");
    await window.page.keyboard.insertText("x");
    await window.press("Control+a");
    await window.page.keyboard.insertText("Feed the goldfish.");
    await window.search("feed the goldfish");
    await becomes(async () => (await window.places())[0], "huge.txt:1");
    await window.press("Escape");
    await discard();
    await becomes(window.status, ["findfn: 5 files"]);
  });

  test("skipped files are listed from the tooltip, which stops counting those that go", async () => {
    workbench.write("lab/.env", "KEY=1\n");
    await becomes(window.statusTooltip, /Skipped 1 file: secret/);
    await window.statusItem.hover();
    await window.page.getByRole("link", { name: "Show Skipped Files" }).click();
    await becomes(window.names, [".env", "huge.txt"]);
    assert.deepEqual(await window.places(), ["secret", "too large"]);
    await window.press("ArrowDown", "Enter");
    await becomes(window.activeTab, ["huge.txt"]);
    rmSync(workbench.path("lab/.env"));
    await becomes(window.statusTooltip, /^(?![^]*secret)[^]*Skipped 1 file: too large/);
  });

  test("an untitled buffer is searched until it is closed", async () => {
    await window.command("File: New Untitled Text File");
    await becomes(window.editorHasFocus, true);
    await window.page.keyboard.insertText("Water the tomatoes at dusk.");
    await window.command("Find Similar Code");
    await becomes(async () => (await window.names()).includes("Releasing > Wheels"), true);
    await window.openFile("notes.md");
    await window.search("water the tomatoes");
    await becomes(async () => (await window.places())[0], "Untitled-1:1");
    await window.press("Enter");
    await becomes(window.activeTab, /tomatoes/);
    await discard();
    await window.search("water the tomatoes");
    await becomes(async () => (await window.places())[0], /^(?!Untitled).*\./);
  });

  test("a notebook is previewed and opened at the cell, even one that has moved", async () => {
    await window.search("plot a histogram");
    await becomes(async () => (await window.places())[0], "study.ipynb, cell 2");
    await becomes(window.cell, ["Cell 2 of 3"]);
    await window.press("Escape");
    await becomes(window.tabs, []);

    await window.search("conclusions");
    await window.press("Enter");
    await becomes(window.cell, ["Cell 3 of 3"]);
    await window.search("plot a histogram");
    await window.press("Enter");
    await becomes(window.cell, ["Cell 2 of 3"]);
    await becomes(window.editorHasFocus, true);
    await window.press("Control+d");
    await window.search("");
    await becomes(window.query, "plot_histogram");
    await window.press("Escape");
    await becomes(window.tabs, ["study.ipynb"]);
    await window.command("Find Similar Code");
    await becomes(async () => (await window.names()).includes("send_email"), true);
    assert.ok(!(await window.names()).includes("plot_histogram"));
    await window.press("Escape");
    await becomes(window.editorHasFocus, true);

    await window.command("Notebook: Insert Code Cell Above");
    await becomes(window.cell, ["Cell 2 of 4"]);
    await showAll("plot a histogram kind:method path:*.ipynb", ["plot_histogram"]);
    await becomes(window.referencePlaces, ["study.ipynb, cell 3"]);
    await becomes(window.cell, ["Cell 3 of 4"]);
    assert.deepEqual(await window.notifications(), []);
    await discard();
  });

  test("the references panel follows edits and renames, and Refresh searches again", async () => {
    await showAll("send an email kind:method lang:python path:*mail*", [
      "send_email",
      "bounce_email",
    ]);
    await window.openFile("mail.py");
    await window.press("Control+Home", "Enter", "Enter", "Control+s");
    await becomes(window.referencePlaces, ["post/mail.py:3", "post/mail.py:8"]);
    await window.press("F4");
    await becomes(window.cursor, ["Ln 8, Col 5"]);

    await window.openFile("mail.py:8:5");
    await window.page.keyboard.insertText("re");
    await window.press("Control+s");
    await becomes(window.references, ["send_email", "rebounce_email"]);

    await window.command("View: Show Explorer");
    await window.page.getByRole("treeitem", { name: "post", exact: true }).click();
    await window.press("F2");
    await window.page.locator(".explorer-item input").fill("office");
    await window.press("Enter");
    await window.command("View: Show References");
    await becomes(window.referencePlaces, ["office/mail.py:3", "office/mail.py:8"]);

    // Another program moves and changes the file.
    workbench.write("lab/office/mail.py", `\n${MAIL.replace("bounce", "rebounce")}`);
    renameSync(workbench.path("lab/office/mail.py"), workbench.path("lab/email.py"));
    await becomes(window.referencePlaces, ["email.py:2", "email.py:7"]);

    workbench.write("lab/mailbox.py", "def count(letters):\n    return len(letters)\n");
    await becomes(window.status, ["findfn: 6 files"]);
    await window.page.locator(".sidebar").getByRole("button", { name: "Refresh" }).click();
    await becomes(window.references, ["send_email", "rebounce_email", "count"]);
    rmSync(workbench.path("lab/email.py"));
    await becomes(window.references, ["count"]);
  });

  test("an empty index says why, in the status bar and the picker", async () => {
    workbench.write("lab/.vscode/settings.json", '{"findfn.exclude": ["*"]}');
    await becomes(window.status, ["findfn: nothing to search"]);
    await becomes(window.statusTooltip, /exclude/);
    await window.search("anything");
    await becomes(() => window.rows.allTextContents(), /exclude/);
    assert.deepEqual(await window.notifications(), []);
  });
});
