// Packs the extension and one platform's self-contained build into a .vsix. scripts/release runs it.

import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";
import { copyFileSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import process from "node:process";

const [target, version, server, packagePath] = process.argv.slice(2);
if (!packagePath) {
  throw new Error("Build a .vsix with scripts/release, at the root of the repository");
}
const client = join(import.meta.dirname, "..");
const checkout = join(client, "..");
const stage = join(dirname(packagePath), "extension");
const manifest = JSON.parse(readFileSync(join(client, "package.json"), "utf8"));
if (manifest.version !== version) {
  throw new Error(`package.json has version ${manifest.version}, but the server has ${version}`);
}

const { metafile } = await build({
  absWorkingDir: client,
  entryPoints: [join(client, "src", "extension.ts")],
  outfile: join(stage, manifest.main),
  bundle: true,
  metafile: true,
  platform: "node",
  target: "node20",
  external: ["vscode"],
});
renameSync(server, join(stage, "bundled"));

// The licence of each npm package that went into the extension's code.
const inputs = Object.keys(metafile.inputs);
const packages = inputs.flatMap((file) => file.match(/.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []);
const licences = [...new Set(packages)].map((folder) => {
  const file = readdirSync(join(client, folder)).find((name) => /^licen[cs]e/i.test(name));
  const text = readFileSync(join(client, folder, file), "utf8");
  return `${folder.split("node_modules/").at(-1)}\n\n${text}`;
});
writeFileSync(join(stage, "out", "licenses.txt"), licences.join("\n\n"));

writeFileSync(join(stage, "package.json"), JSON.stringify(manifest, null, 2));
writeFileSync(join(stage, ".vscodeignore"), "");
copyFileSync(join(checkout, "LICENSE"), join(stage, "LICENSE"));
// The manual is the extension's page, which can show neither our images nor our other pages.
const manual = readFileSync(join(checkout, "docs", "vscode.md"), "utf8")
  .replace(/^!\[.*\n+/gm, "")
  .replace(/\[([^\]]+)\]\((?!https?:|#)[^)]+\)/g, "$1");
writeFileSync(join(stage, "README.md"), manual);

await createVSIX({
  cwd: stage,
  packagePath,
  target,
  dependencies: false,
  allowMissingRepository: true,
  // All but our own code is a published package, and reading it for secrets takes minutes.
  allowPackageAllSecrets: true,
  allowPackageEnvFile: true,
});
