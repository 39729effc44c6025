// Which server runs: the build that the extension carries, or the one that the settings name.

import { execFile } from "node:child_process";
import { accessSync, constants, existsSync } from "node:fs";
import { chmod } from "node:fs/promises";
import { homedir } from "node:os";
import * as path from "node:path";
import { promisify } from "node:util";
import { isOlder, lastLines } from "../text";

const VERSION_TIMEOUT_MS = 30_000;

export interface Program {
  command: string;
  args: string[];
}

export function interpreterIn(build: string, platform: string = process.platform): string {
  return path.join(build, "python", platform === "win32" ? "python.exe" : "bin/python3");
}

export async function bundledProgram(build: string): Promise<Program> {
  const command = interpreterIn(build);
  // Some ways of copying an extension lose execute bits. If this fails, `whyBuildFails` says so.
  if (!isAllowed(command, constants.X_OK)) await chmod(command, 0o755).catch(() => undefined);
  return { command, args: ["-I", "-m", "findfn.cli", "serve"] };
}

/** Throws unless it is a findfn of at least that version. */
export async function configuredProgram(command: string, oldest: string): Promise<Program> {
  if (!existsSync(command)) throw new Error(`${command} does not exist.`);
  const options = { cwd: homedir(), timeout: VERSION_TIMEOUT_MS, windowsHide: true };
  let stdout;
  try {
    ({ stdout } = await promisify(execFile)(command, ["--version"], options));
  } catch (error) {
    const { stderr = "", message } = error as Error & { stderr?: string };
    throw new Error(`${command} does not run: ${lastLines(stderr) || message}`, { cause: error });
  }
  const version = /^findfn (\d+\.\d+\.\d+)/m.exec(stdout)?.[1];
  if (!version) throw new Error(`${command} is not the findfn server.`);
  if (isOlder(version, oldest)) {
    throw new Error(
      `${command} is version ${version}, and this extension needs ${oldest} or newer.`,
    );
  }
  return { command, args: ["serve"] };
}

export function isAllowed(file: string, mode: number): boolean {
  try {
    accessSync(file, mode);
    return true;
  } catch {
    return false;
  }
}
