import { existsSync } from "node:fs";
import { homedir } from "node:os";
import * as path from "node:path";
import { messageOf } from "../text";
import { environmentProgram, findPrograms, foldersOnPath, run } from "./programs";

const VERSION_TIMEOUT_MS = 30_000;

export interface ServerSearch {
  configured: string | undefined;
  /** The extension's own Python environment. */
  environment: string;
  oldestVersion: string;
  untrusted: string[];
  log: (line: string) => void;
}

/** Installing the carried wheel would help. */
export class ServerMissing extends Error {}

/** The first server that runs and is new enough. A configured one has no fallback. */
export async function locateServer(search: ServerSearch): Promise<string> {
  if (search.configured) {
    const problem = await problemWith(search.configured, search.oldestVersion);
    if (problem) throw new Error(`Check the setting findfn.serverPath: ${problem}.`);
    return search.configured;
  }
  const folders = [...foldersOnPath(), ...toolFolders()];
  const own = environmentProgram(search.environment, "findfn");
  search.log(`Looking for the server in ${[...folders, path.dirname(own)].join(path.delimiter)}`);
  const programs = findPrograms("findfn", folders, search.untrusted);
  if (existsSync(own)) programs.push(own);

  let firstProblem: string | undefined;
  for (const program of programs) {
    const problem = await problemWith(program, search.oldestVersion);
    if (!problem) return program;
    search.log(problem);
    firstProblem ??= problem;
  }
  throw new ServerMissing(firstProblem ? `${firstProblem}.` : "The server is not installed.");
}

/** Where uv and pipx put programs. An editor started from the desktop often lacks them on PATH. */
function toolFolders(): string[] {
  const { UV_TOOL_BIN_DIR, PIPX_BIN_DIR, XDG_BIN_HOME, XDG_DATA_HOME } = process.env;
  return [
    UV_TOOL_BIN_DIR,
    PIPX_BIN_DIR,
    XDG_BIN_HOME,
    XDG_DATA_HOME && path.join(XDG_DATA_HOME, "..", "bin"),
    path.join(homedir(), ".local", "bin"),
  ].filter((folder) => folder !== undefined);
}

async function problemWith(program: string, oldest: string): Promise<string | undefined> {
  if (!existsSync(program)) return `${program} does not exist`;
  let lines: string[];
  try {
    lines = await run(program, ["--version"], AbortSignal.timeout(VERSION_TIMEOUT_MS));
  } catch (error) {
    return `${program} does not run (${messageOf(error)})`;
  }
  const version = /^findfn (\d+\.\d+\.\d+)/m.exec(lines.join("\n"))?.[1];
  if (!version) return `${program} is not the findfn server`;
  if (version.localeCompare(oldest, "en", { numeric: true }) < 0) {
    return `${program} is version ${version}, and this extension needs ${oldest} or newer`;
  }
  return undefined;
}
