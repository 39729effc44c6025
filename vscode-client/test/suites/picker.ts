import assert from "node:assert/strict";
import { readFileSync, rmSync } from "node:fs";
import path from "node:path";
import { afterEach, before, describe, test } from "node:test";
import { becomes, eventually, stays } from "../eventually";
import { KEYS } from "../window";
import { openWindow, window, workbench } from "../workbench";

describe("the picker", () => {
  before(async () => {
    await openWindow("shop");
    await becomes(window.status, ["findfn: 4 files"]);
  });
  afterEach(window.closeEditors);

  test("a question lists the server's ranking, and Enter puts the cursor on the method", async () => {
    await window.command("findfn: Search Code");
    await becomes(window.title, ["findfn: Search Code"]);
    await window.page.keyboard.type("send an email to the customer");
    await becomes(window.names, workbench.ranking("shop", "send an email to the customer"));
    assert.equal(await window.best(), "Invoice.notify");
    assert.equal((await window.places())[0], "billing/invoice.py:6");
    assert.equal((await window.details())[0], "Send an email to the customer.");
    await window.press("Enter");
    await becomes(window.activeTab, ["invoice.py"]);
    await becomes(window.cursor, ["Ln 6, Col 9"]);
  });

  test("a label that resembles the query does not jump the ranking", async () => {
    // Each label holds this letter, so VS Code would sort them all by name.
    await window.search("i");
    await becomes(window.names, workbench.ranking("shop", "i"));
  });

  test("Enter straight after typing opens the best hit for the whole query", async () => {
    await window.search("read the configuration from json");
    await window.press("Enter");
    await becomes(window.activeTab, ["files.py"]);
    await becomes(window.cursor, ["Ln 18, Col 5"]);
  });

  test("rows are previewed, and Escape restores the tabs and the cursor", async () => {
    await window.openFile("draft.py:2:5");
    await window.search("hide the spinner");
    await becomes(window.best, "hideSpinner");
    await becomes(window.activeTab, ["widgets.js"]);
    await window.press("ArrowDown");
    await becomes(window.activeTab, [/(\w+\.py)/.exec((await window.places())[1] ?? "")?.[1]]);
    await window.press("Escape");
    await becomes(window.tabs, ["draft.py"]);
    await becomes(window.cursor, ["Ln 2, Col 5"]);
    await becomes(window.editorHasFocus, true);
  });

  test("a long method is previewed at its matching line, and Enter goes to its name", async () => {
    const raise = 'raise ValueError("the coupon has expired")';
    // More than a screen, so the line is drawn only if the preview scrolls to it.
    const filler = "    x += 1\n".repeat(80);
    workbench.write("shop/orders.py", `def process(x):\n${filler}    ${raise}\n${filler}`);
    try {
      await becomes(window.status, ["findfn: 5 files"]);
      await window.search("coupon has expired");
      await becomes(window.best, "process");
      await becomes(window.matchedLines, [raise]);
      await window.press("Enter");
      await becomes(window.cursor, ["Ln 1, Col 5"]);
      await becomes(window.activeTab, ["orders.py"]);
    } finally {
      rmSync(workbench.path("shop/orders.py"));
      await becomes(window.status, ["findfn: 4 files"]);
    }
  });

  test("Escape returns the focus to the editor after a preview in another open tab", async () => {
    await window.openFile("widgets.js");
    await window.openFile("draft.py");
    await becomes(window.activeTab, ["draft.py"]);
    await window.search("hide the spinner");
    await becomes(window.activeTab, ["widgets.js"]);
    await window.press("Escape");
    await becomes(window.activeTab, ["draft.py"]);
    await becomes(window.editorHasFocus, true);
  });

  test("Escape returns to a tab that is not text", async () => {
    await window.openFile("widgets.js");
    await window.command("Help: Welcome");
    await becomes(window.activeTab, /Welcome|Walkthrough/);
    await window.search("hide the spinner");
    await becomes(window.activeTab, ["widgets.js"]);
    await window.press("Escape");
    await becomes(window.activeTab, /Welcome|Walkthrough/);
  });

  test("the palette stays open when it takes over from the picker", async () => {
    await window.openFile("draft.py");
    await window.search("hide the spinner");
    await becomes(window.activeTab, ["widgets.js"]);
    await window.press("F1");
    await becomes(window.tabs, ["draft.py"]);
    await window.page.keyboard.type("findfn: Restart", { delay: 100 });
    await becomes(window.best, "findfn: Restart Server");
  });

  test("a picker that replaces another still restores the view from before both", async () => {
    await window.openFile("draft.py");
    await window.search("hide the spinner");
    await becomes(window.activeTab, ["widgets.js"]);
    await window.press(KEYS["findfn.searchCode"]);
    await stays(window.activeTab, ["widgets.js"]);
    await window.press("Escape");
    await becomes(window.tabs, ["draft.py"]);
  });

  test("previews leave the user's own preview tab in place", async () => {
    await window.page.getByRole("treeitem", { name: "draft.py" }).click();
    await becomes(window.tabs, ["draft.py"]);
    await window.search("hide the spinner");
    await becomes(window.tabs, ["draft.py", "widgets.js"]);
    await window.input.fill("compress a file with gzip");
    await becomes(window.tabs, ["draft.py", "files.py"]);
    await window.press("Escape");
    await becomes(window.tabs, ["draft.py"]);
  });

  for (const delay of [0, 450]) {
    test(`a file that is clicked for ${delay} ms during a preview stays open`, async () => {
      await window.openFile("invoice.py");
      await window.search("compress a file with gzip");
      await becomes(window.activeTab, ["files.py"]);
      await window.page.getByRole("treeitem", { name: "draft.py" }).click({ delay });
      await stays(window.activeTab, ["draft.py"]);
      assert.deepEqual(await window.tabs(), ["invoice.py", "draft.py"]);
    });
  }

  test("a tab that is clicked during a preview stays in front", async () => {
    // With the side bar open, the picker would cover the tabs.
    await window.press("Control+b");
    await window.openFile("draft.py");
    await window.openFile("invoice.py");
    await window.search("compress a file with gzip");
    await becomes(window.activeTab, ["files.py"]);
    await window.page.getByRole("tab", { name: "draft.py" }).click();
    await becomes(window.tabs, ["draft.py", "invoice.py"]);
    await stays(window.activeTab, ["draft.py"]);
    await window.press("Control+b");
  });

  test("no close match is said above the list, whose first hit still opens", async () => {
    await window.search("decode a jpeg photograph's exif orientation");
    await becomes(window.title, ["findfn: Search Code — No close match"]);
    await window.input.fill("send an email to the customer");
    await becomes(window.title, ["findfn: Search Code"]);
    await window.input.fill("decode a jpeg photograph's exif orientation path:draft.py");
    await window.press("Enter");
    await becomes(window.activeTab, ["draft.py"]);
    await becomes(window.editorHasFocus, true);
  });

  test("filters alone ask for a description", async () => {
    await window.search('lang:python path:"my dir"');
    await becomes(window.names, ["Describe the code too"]);
    await window.page.keyboard.type(" email");
    await becomes(window.names, ["No results"]);
  });

  test("in selected or pasted text, no word is a filter", async () => {
    const report = "sending the email to the customer failed\n  for lang:klingon";
    await window.page.evaluate((text) => navigator.clipboard.writeText(text), report);
    await window.search("");
    await window.press("Control+v");
    await becomes(window.best, "Invoice.notify");
    await window.openFile("draft.py");
    await window.press("Control+Home");
    await window.page.keyboard.insertText("email the customer lang:elvish");
    await window.press("Shift+Home");
    await window.search("");
    await becomes(window.query, "email the customer lang:elvish");
    await becomes(async () => (await window.names()).includes("Invoice.notify"), true);
    await window.command("View: Revert and Close Editor");
  });

  test("the picker starts from the selection, or else the last query", async () => {
    await window.openFile("invoice.py:2:9");
    await window.press("Control+d");
    await window.search("");
    await becomes(window.query, "total");
    await becomes(window.best, "Invoice.total");
    await window.command("View: Close All Editor Groups");
    await window.search("");
    await becomes(window.query, "total");
  });

  test("the row's button opens the method to the side", async () => {
    await window.openFile("draft.py");
    await window.search("add up the prices with tax");
    await becomes(window.best, "Invoice.total");
    await window.rows.first().getByLabel("Open to the Side").click();
    await becomes(window.tabs, ["draft.py", "invoice.py"]);
    await becomes(() => window.page.locator(".editor-group-container").count(), 2);
    await becomes(window.cursor, ["Ln 2, Col 9"]);
  });

  test("icon syntax in a summary stays text", async () => {
    await window.search("spinner lang:javascript");
    await becomes(window.details, ["Hide the spinner by calling $(alert) on it."]);
  });

  test("a wrong filter is explained in the picker", async () => {
    await window.search("email lang:klingon");
    await becomes(window.names, ["unknown language 'klingon'"]);
    assert.deepEqual(await window.notifications(), []);
  });

  test("Search in Folder leaves out other folders", async () => {
    const folder = window.page.getByRole("treeitem", { name: "billing", exact: true });
    await window.chooseFromMenu(folder, "Search in Folder");
    await becomes(window.title, /^findfn: Search in billing/);
    await window.page.keyboard.type("compress a file");
    const names = async () => (await window.names()).sort();
    await becomes(names, ["Invoice", "Invoice.notify", "Invoice.total", "hideSpinner"]);
  });

  test("Find Similar Code lists the neighbours of the method under the mouse", async () => {
    await window.openFile("files.py");
    const word = window.page.locator(".view-line").getByText("pack", { exact: true });
    await window.chooseFromMenu(word, "Find Similar Code");
    await becomes(window.names, workbench.ranking("shop", "--like", "storage/files.py:7"));
  });

  test("the references panel gets every hit, in order", async () => {
    const expected = workbench.ranking("shop", "decompress a gzip file");
    await window.search("decompress a gzip file");
    await becomes(window.names, expected);
    const line = /\d+$/.exec((await window.places())[1] ?? "")?.[0] ?? "";
    await window.page.getByLabel("Show All in the References Panel").click();
    await becomes(window.references, expected);
    await becomes(window.cursor, ["Ln 12, Col 9"]);
    await window.press("F4");
    await becomes(window.cursor, new RegExp(`^Ln ${line},`));
  });

  test("an edited and saved method is found by its new meaning", async () => {
    await window.openFile("draft.py");
    await window.press("Control+a");
    await window.page.keyboard.insertText(
      'def pending(password): """Hash a password with a salt."""; return sha256(SALT + password)',
    );
    await window.press("Control+s");
    await eventually(() => {
      assert.match(readFileSync(workbench.path("shop/draft.py"), "utf8"), /salt/);
    });
    await window.command("View: Close All Editor Groups");
    await window.search("hash a password with a salt");
    await becomes(window.best, "pending");
  });

  test("after Restart Server and Reindex, searches still answer", async () => {
    await window.command("findfn: Restart Server");
    await window.command("findfn: Reindex");
    await window.command("findfn: Show Log");
    const log = () => window.page.locator(".output-view .view-lines").innerText();
    await becomes(log, /Starting\s[^]*Starting\s/);
    await window.search("send an email to the customer");
    await becomes(window.best, "Invoice.notify");
    assert.deepEqual(await window.notifications(), []);
  });

  test("a setting applies at once, and an open picker follows the index", async () => {
    await window.search("send an email to the customer");
    await becomes(window.best, "Invoice.notify");
    workbench.write("shop/.vscode/settings.json", '{"findfn.exclude": ["billing"]}');
    await becomes(window.places, /^(?!.*billing).*storage/);
  });

  test("a wrong setting is named, and its value cannot become a link", async () => {
    const settings = { "findfn.workers": "[click](command:findfn.showLog)" };
    workbench.write("shop/.vscode/settings.json", JSON.stringify(settings));
    await becomes(window.notifications, /the setting workers .*command:findfn\.showLog/);
  });

  test("the model setting takes one of the published architectures", async () => {
    const query = "look after an order";
    const model = path.resolve("../tests/data/model-format-1-graphcodebert");
    workbench.write("shop/.vscode/settings.json", JSON.stringify({ "findfn.model": model }));
    const expected = workbench.ranking("shop", query, "--model", model);
    assert.notDeepEqual(expected, workbench.ranking("shop", query));
    await window.search(query);
    await becomes(window.names, expected);
  });

  test("settings that the server asks for at its start are the checked ones", async () => {
    const model = path.relative(
      workbench.path("shop"),
      "../tests/data/model-format-1-graphcodebert",
    );
    const settings = { "findfn.model": `\${workspaceFolder}/${model}` };
    workbench.write("shop/.vscode/settings.json", JSON.stringify(settings));
    await window.command("findfn: Restart Server");
    const query = "send an email to the customer";
    await window.search(query);
    await becomes(window.names, workbench.ranking("shop", query, "--model", model));
  });

  test("a wrong model leads to its setting, and shows until it is put right", async () => {
    workbench.write("shop/.vscode/settings.json", '{"findfn.model": "~/nowhere"}');
    await window.search("email");
    await becomes(window.names, ["Change the setting findfn.model"]);
    assert.match(String(await window.details()), /home\/nowhere/);
    assert.doesNotMatch(String(await window.status()), /\d files/);
    await window.press("Enter");
    await becomes(
      () =>
        window.page
          .getByLabel("findfn.model", { exact: true })
          .last()
          .inputValue({ timeout: 1000 }),
      "~/nowhere",
    );
    await window.page.locator(".monaco-modal-editor-block").click({ position: { x: 5, y: 100 } });
    await window.search("send an email to the customer");
    workbench.write("shop/.vscode/settings.json", "{}");
    await becomes(window.status, /findfn: \d files/);
    await becomes(window.best, "Invoice.notify");
  });
});
