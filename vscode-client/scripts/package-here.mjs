// `npm run package`: the .vsix for this machine, as findfn.vsix.

import { execFileSync } from "node:child_process";
import { copyFileSync, readFileSync } from "node:fs";
import process from "node:process";

const { version } = JSON.parse(readFileSync("package.json", "utf8"));
const target = `${process.platform}-${process.arch}`;
const python = process.env.PYTHON ?? (process.platform === "win32" ? "python" : "python3");
execFileSync(python, ["../scripts/release", "--platform", target, "--only", "vsix"], {
  stdio: "inherit",
});
copyFileSync(`../dist/findfn-${version}-${target}.vsix`, "findfn.vsix");
