// Builds findfn.vsix from a staging folder: the bundled extension and the server's wheel.

import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";
import { execFileSync } from "node:child_process";
import { copyFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";

const client = join(import.meta.dirname, "..");
const checkout = join(client, "..");
const stage = join(client, "out", "stage");
const manifest = JSON.parse(readFileSync(join(client, "package.json"), "utf8"));

rmSync(stage, { recursive: true, force: true });
await build({
  entryPoints: [join(client, "src", "extension.ts")],
  outfile: join(stage, manifest.main),
  bundle: true,
  platform: "node",
  target: "node20",
  external: ["vscode"],
});

const python = process.env.PYTHON ?? (process.platform === "win32" ? "python" : "python3");
const wheels = join(stage, "wheel");
execFileSync(python, ["-m", "pip", "wheel", "--quiet", "--no-deps", "-w", wheels, checkout], {
  stdio: "inherit",
});
// The extension finds the wheel, and judges other servers, by its own version.
const [wheel] = readdirSync(wheels);
if (wheel !== `findfn-${manifest.version}-py3-none-any.whl`) {
  throw new Error(`package.json has version ${manifest.version}, but the server built ${wheel}`);
}

const files = ["out", "wheel", "README.md", "LICENSE"];
writeFileSync(join(stage, "package.json"), JSON.stringify({ ...manifest, files }, null, 2));
copyFileSync(join(checkout, "LICENSE"), join(stage, "LICENSE"));
// The manual is the extension's page, which can only show images from the web.
const manual = readFileSync(join(checkout, "docs", "vscode.md"), "utf8");
writeFileSync(join(stage, "README.md"), manual.replace(/^!\[.*\n+/gm, ""));

await createVSIX({
  cwd: stage,
  packagePath: join(client, "findfn.vsix"),
  dependencies: false,
  allowMissingRepository: true,
});
