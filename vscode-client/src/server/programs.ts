// Finding and running other programs: never through a shell, and never in the workspace.

import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import * as path from "node:path";
import { createInterface } from "node:readline";

const IS_WINDOWS = process.platform === "win32";

export class ProgramFailed extends Error {
  constructor(readonly lines: string[]) {
    super(lines.findLast((line) => line.trim()) ?? "it failed and printed nothing");
  }
}

export function foldersOnPath(): string[] {
  return (process.env.PATH ?? "").split(path.delimiter);
}

/** Each existing program called `name`, in the order of `folders`. */
export function findPrograms(name: string, folders: string[], untrusted: string[]): string[] {
  const files = folders
    .filter((folder) => path.isAbsolute(folder))
    .filter((folder) => !untrusted.some((root) => isWithin(folder, root)))
    .map((folder) => programIn(folder, name));
  return [...new Set(files)].filter((file) => existsSync(file));
}

export function environmentProgram(environment: string, name: string): string {
  return programIn(path.join(environment, IS_WINDOWS ? "Scripts" : "bin"), name);
}

/** Resolves to the lines of both output streams. Aborting also ends the program's children. */
export function run(
  program: string,
  args: string[],
  signal: AbortSignal,
  onLine?: (line: string) => void,
): Promise<string[]> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const child = spawn(program, args, {
      cwd: homedir(),
      stdio: ["ignore", "pipe", "pipe"],
      detached: !IS_WINDOWS,
      windowsHide: true,
    });
    const lines: string[] = [];
    for (const input of [child.stdout, child.stderr]) {
      createInterface({ input }).on("line", (line) => {
        lines.push(line);
        onLine?.(line);
      });
    }
    const kill = () => {
      try {
        if (child.pid) process.kill(IS_WINDOWS ? child.pid : -child.pid);
      } catch {
        // It has just ended by itself.
      }
    };
    signal.addEventListener("abort", kill);
    child.on("error", reject);
    child.on("close", (code) => {
      signal.removeEventListener("abort", kill);
      if (code === 0) resolve(lines);
      else reject(signal.aborted ? (signal.reason as Error) : new ProgramFailed(lines));
    });
  });
}

function programIn(folder: string, name: string): string {
  return path.join(folder, IS_WINDOWS ? `${name}.exe` : name);
}

function isWithin(folder: string, root: string): boolean {
  const relative = path.relative(root, folder);
  return relative.split(path.sep)[0] !== ".." && !path.isAbsolute(relative);
}
