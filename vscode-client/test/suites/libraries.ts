// Searching a project's libraries.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { afterEach, before, describe, test } from "node:test";
import { becomes } from "../eventually";
import { openWindow, window, workbench } from "../workbench";

const RETRY = "retry a request with backoff";
const PAD = "pad a string on the left";
const SIBLING = JSON.stringify({ "findfn.libraries": [workbench.path("site")] });
let urllib3 = "";

const bestPlace = async () => (await window.places())[0];

/** Types into the active editor, and undoes that if it was let in. */
async function isWritable(name: string): Promise<boolean> {
  await becomes(window.activeTab, [name]);
  await becomes(window.editorHasFocus, true);
  const refusal = window.page.locator(".monaco-editor-overlaymessage");
  const edited = window.page.locator(".tab.active.dirty");
  await window.press("x");
  await refusal.or(edited).first().waitFor();
  const isEdited = await edited.isVisible();
  await window.press(isEdited ? "Control+z" : "Escape");
  await refusal.or(edited).first().waitFor({ state: "hidden" });
  return isEdited;
}

/** The padlock is a tab's only badge that is an icon. */
const isLocked = () => window.page.locator('.tab.active [class*="iconBadge"]').isVisible();

describe("a Python project's libraries", () => {
  before(async () => {
    const script = ["-m", "support.library_projects", workbench.folder, workbench.path("home")];
    const versions = execFileSync("python3", script, { cwd: "../tests", encoding: "utf8" });
    urllib3 = `urllib3 ${(JSON.parse(versions) as { urllib3: string }).urllib3}`;
    workbench.write("python/.vscode/settings.json", SIBLING);
    await openWindow("python", { "security.workspace.trust.enabled": true });
    await becomes(window.status, /^findfn: \d files$/);
  });
  afterEach(window.closeEditors);

  test("the first search shows progress, and a search of the workspace is not partial", async () => {
    await window.search(`${RETRY} in:libraries`);
    await becomes(
      window.title,
      /in Libraries \(indexing.*, \d librar(y|ies) left, results are partial/,
    );
    await window.input.fill("say hello");
    await becomes(window.best, "greet");
    assert.deepEqual(await window.title(), ["findfn: Search Code"]);
    await window.input.fill(`${RETRY} in:libraries`);
    await becomes(window.title, ["findfn: Search in Libraries"]);
    await becomes(async () => (await window.names()).slice(0, 3), /(^|,)Retry\b/);
  });

  test("a hit names its library, and opens read-only, as its preview does", async () => {
    await window.openFile("app.py");
    await window.search(`${RETRY} path:retry.py in:libraries`);
    await becomes(bestPlace, new RegExp(`^${urllib3}: urllib3/util/retry\\.py:\\d+$`));
    await becomes(window.activeTab, ["retry.py"]);
    await becomes(isLocked, true);
    await window.press("Enter");
    await becomes(window.cursor, /^Ln \d\d+,/);
    assert.equal(await isWritable("retry.py"), false);
    await window.openFile("app.py");
    assert.equal(await isWritable("app.py"), true);
  });

  test("findfn.libraries is taken from the user, and not from an untrusted workspace", async () => {
    await window.search("parse a date lang:go in:libraries");
    await becomes(window.title, ["findfn: Search in Libraries"]);
    await becomes(window.names, ["No results"]);
    workbench.write("data/Machine/settings.json", SIBLING);
    await becomes(bestPlace, "site: dates.go:6");
    workbench.write("data/Machine/settings.json", "{}");
  });
});

describe("the libraries of npm, Go and Java", () => {
  before(async () => {
    await openWindow("mixed");
    await becomes(window.status, /^findfn: \d files$/);
  });
  afterEach(window.closeEditors);

  test("Search Libraries finds each, and names one that was skipped", async () => {
    await window.command("findfn: Search Libraries");
    await becomes(window.title, /^findfn: Search in Libraries/);
    for (const [query, place] of Object.entries({
      [PAD]: "pad 1.3.0-$(zap): index.js:2",
      "generate a unique identifier": "example.com/uuid v1.6.0: uuid.go:4",
      "shuffle a list": "jdk 21.0.2: java.base/java/util/Collections.java:5",
    })) {
      await window.input.fill(query);
      await becomes(bestPlace, place);
    }
    await becomes(async () => (await window.names()).at(-1), "Skipped 1 library");
    assert.match((await window.details()).at(-1) ?? "", /^org\.torn:torn 2\.0: ./);
  });

  test("the key and the button go through the scopes, and replace a typed one", async () => {
    await window.search(`${PAD} lang:js in:libraries`);
    await becomes(window.names, ["padLeft", "Skipped 1 library"]);
    await window.press("Alt+l");
    await becomes(window.names, ["padLeft", "startShop", "Skipped 1 library"]);
    assert.equal(await window.query(), `${PAD} lang:js`);
    await window.page.getByLabel("Search Workspace (").click();
    await becomes(window.names, ["startShop"]);
  });

  test("the results view keeps the scope, and an archive's file stays read-only", async () => {
    await window.search("shuffle a list lang:java kind:method");
    await window.press("Alt+l");
    await becomes(window.best, "Collections.shuffle");
    await window.page.getByLabel("Show in the Results View").click();
    await becomes(window.resultsHeading, /kind:method” in Libraries$/);
    await becomes(async () => (await window.resultPlaces())[0], "jdk 21.0.2: java.base/java/util");
    await window.pane("Results").getByText("Collections.shuffle").dblclick();
    await becomes(isLocked, true);
    assert.equal(await isWritable("Collections.java"), false);
    await window.command("findfn: New Search in the Results View");
    await becomes(window.title, /^findfn: Search in Libraries/);

    await Promise.all([
      window.page.waitForEvent("load"),
      window.command("Developer: Reload Window"),
    ]);
    await becomes(window.activeTab, ["Collections.java"]);
    await becomes(isLocked, true);
  });
});
