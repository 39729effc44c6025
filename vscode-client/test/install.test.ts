import { execFileSync } from "node:child_process";
import { rmSync, symlinkSync } from "node:fs";
import { after, before, test } from "node:test";
import { becomes } from "./eventually";
import type { Window } from "./window";
import { Workbench } from "./workbench";

const workbench = new Workbench();
let window: Window;

function askPython(code: string): string {
  return execFileSync("python", ["-c", code], { encoding: "utf8" }).trim();
}

before(async () => {
  workbench.write("bin/findfn", "#!/bin/sh\necho findfn 0.0.9\n", 0o755);
  Object.assign(workbench.env, {
    PATH: workbench.path("bin"),
    // The wheel is really installed, but borrows the dependencies that it would download.
    PIP_NO_DEPS: "1",
    PIP_NO_INDEX: "1",
    PYTHONPATH: workbench.path("borrowed"),
  });
  const packages = askPython(
    "import pathlib, pygls; print(pathlib.Path(pygls.__file__).parents[1])",
  );
  // Last on the path, so that a findfn among them cannot stand in for the installed one.
  const borrow = `import sys; sys.path.append(${JSON.stringify(packages)})`;
  workbench.write("borrowed/sitecustomize.py", borrow);
  window = await workbench.open("shop");
});
after(() => workbench.close());

test("a server that is too old brings the offer to install", async () => {
  await becomes(window.notifications, /is version 0\.0\.9, .* Install the copy/);
  await becomes(window.status, ["findfn: install the server"]);
});

test("without Python, the install says what it needs", async () => {
  await window.page.getByRole("button", { name: "Install", exact: true }).click();
  await becomes(window.notifications, /could not be installed\. It needs Python 3\.11/);
});

test("the picker installs the carried wheel, which then answers", async () => {
  rmSync(workbench.path("bin/findfn"));
  const python = askPython("import os, sys; print(os.path.realpath(sys.executable))");
  symlinkSync(python, workbench.path("bin/python3"));
  await window.search("");
  await becomes(window.names, ["Install the server"]);
  await window.press("Enter");
  await becomes(window.status, ["findfn: 4 files"]);
  await window.search("send an email to the customer");
  await becomes(window.best, "Invoice.notify");
});
