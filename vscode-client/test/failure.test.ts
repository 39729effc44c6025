// The causes of a failed start that the workbench's own system cannot give.

import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import * as path from "node:path";
import { after, test } from "node:test";
import { thisSystem, whyBuildFails, type System } from "../src/server/failure";

const folder = mkdtempSync(path.join(tmpdir(), "findfn-builds-"));
after(() => rmSync(folder, { recursive: true }));

function build(name: string, file: string, start: string, mode = 0o755): string {
  const interpreter = path.join(folder, name, "python", file);
  mkdirSync(path.dirname(interpreter), { recursive: true });
  writeFileSync(interpreter, start, { encoding: "latin1", mode });
  return path.join(folder, name);
}

const ELF = "\x7fELF".padEnd(18, "\0");
const linux = build("linux", "bin/python3", `${ELF}\x3e`);
const mac = build("mac", "bin/python3", "\xcf\xfa\xed\xfe");
const windows = build("windows", "python.exe", "MZ");
const DEBIAN = { platform: "linux-x64", kernel: "6.1.0", glibc: "2.36" };

const CASES: [string, System, RegExp | undefined][] = [
  [linux, DEBIAN, undefined],
  [linux, { ...DEBIAN, glibc: "2.9" }, /needs glibc 2\.28 or newer, and this system has 2\.9\./],
  [linux, { ...DEBIAN, glibc: undefined }, /musl/],
  [
    linux,
    { ...DEBIAN, platform: "linux-arm64" },
    /for linux-x64\. Install the one for linux-arm64/,
  ],
  [linux, { ...DEBIAN, platform: "linux-ppc64" }, /There is none for linux-ppc64/],
  [linux, { platform: "win32-x64", kernel: "10.0" }, /Install the one for win32-x64/],
  [mac, { platform: "darwin-arm64", kernel: "22.6.0" }, /needs macOS 14/],
  [mac, { platform: "darwin-arm64", kernel: "23.0.0" }, undefined],
  [mac, { platform: "darwin-x64", kernel: "23.0.0" }, /Apple silicon/],
  [windows, DEBIAN, /for win32-x64\. Install the one for linux-x64/],
  [windows, { platform: "win32-arm64", kernel: "10.0" }, undefined],
  [build("plain", "bin/python3", `${ELF}\x3e`, 0o644), DEBIAN, /execute permission/],
  [path.join(folder, "missing"), DEBIAN, /Install the extension again/],
];

test("a build that cannot run on a system says why", () => {
  for (const [root, system, expected] of CASES) {
    const why = whyBuildFails(root, system);
    if (expected) assert.match(why ?? "", expected);
    else assert.equal(why, undefined);
  }
});

test("the system that runs the tests is known to have glibc", () => {
  assert.match(thisSystem().glibc ?? "", /^2\.\d+/);
});
