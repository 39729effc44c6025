// Why the build that the extension carries does not start.

import { constants, existsSync, readFileSync } from "node:fs";
import { release } from "node:os";
import { isOlder } from "../text";
import { interpreterIn, isAllowed } from "./program";

const PLATFORMS = ["linux-x64", "linux-arm64", "darwin-arm64", "win32-x64"];
const ELF_PROCESSORS: Partial<Record<number, string>> = { 0x3e: "x64", 0xb7: "arm64" };
// onnxruntime's limits. macOS 14 is Darwin 23.
const OLDEST = { darwin: "23", glibc: "2.28" };

export interface System {
  /** As in a .vsix's name, such as `linux-x64`. */
  platform: string;
  kernel: string;
  glibc?: string;
}

export function thisSystem(): System {
  const report = process.platform === "linux" ? process.report.getReport() : {};
  const { header } = report as { header?: { glibcVersionRuntime?: string } };
  const platform = `${process.platform}-${process.arch}`;
  return { platform, kernel: release(), glibc: header?.glibcVersionRuntime };
}

/** Undefined if neither the system nor the files explain it. */
export function whyBuildFails(build: string, system: System): string | undefined {
  return whyUnsupported(system) ?? whyUnusable(build, system.platform);
}

function whyUnsupported({ platform, kernel, glibc }: System): string | undefined {
  if (platform === "darwin-x64") {
    return "findfn needs a Mac with Apple silicon, and VS Code's build for it.";
  }
  if (platform === "darwin-arm64" && isOlder(kernel, OLDEST.darwin)) {
    return "findfn needs macOS 14 or newer.";
  }
  if (platform.startsWith("linux") && (!glibc || isOlder(glibc, OLDEST.glibc))) {
    const own = glibc ?? "another C library, such as Alpine's musl";
    return `findfn needs glibc ${OLDEST.glibc} or newer, and this system has ${own}.`;
  }
  return undefined;
}

function whyUnusable(build: string, platform: string): string | undefined {
  const interpreter = [interpreterIn(build, "win32"), interpreterIn(build, "linux")].find(
    existsSync,
  );
  if (!interpreter) return `The server is missing from ${build}. Install the extension again.`;
  const own = platformOf(interpreter);
  // Windows on Arm runs programs for x64.
  const wanted = platform.replace("win32-arm64", "win32-x64");
  if (own && own !== wanted) {
    const remedy = PLATFORMS.includes(wanted) ? "Install the one for" : "There is none for";
    return `This .vsix is for ${own}. ${remedy} ${wanted}.`;
  }
  if (!isAllowed(interpreter, constants.X_OK)) {
    return `The server may not be executed: give ${interpreter} its execute permission, on a disk that is not mounted noexec.`;
  }
  return undefined;
}

/** By the first bytes of the program. */
function platformOf(program: string): string | undefined {
  if (!isAllowed(program, constants.R_OK)) return undefined;
  const bytes = readFileSync(program);
  const magic = bytes.toString("latin1", 0, 4);
  if (magic.startsWith("MZ")) return "win32-x64";
  if (magic === "\xcf\xfa\xed\xfe") return "darwin-arm64";
  const processor = magic === "\x7fELF" && ELF_PROCESSORS[bytes[18] ?? 0];
  return processor ? `linux-${processor}` : undefined;
}
