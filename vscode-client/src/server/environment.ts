// The extension's own Python environment.

import { rm } from "node:fs/promises";
import { environmentProgram, findPrograms, foldersOnPath, run } from "./programs";

const PYTHON_NAMES = "python3 python py python3.14 python3.13 python3.12 python3.11".split(" ");
const VERSION_CHECK = "import sys; sys.exit(sys.version_info < (3, 11))";

export async function findPython(untrusted: string[], signal: AbortSignal): Promise<string> {
  for (const name of PYTHON_NAMES) {
    for (const python of findPrograms(name, foldersOnPath(), untrusted)) {
      try {
        await run(python, ["-I", "-c", VERSION_CHECK], signal);
        return python;
      } catch {
        signal.throwIfAborted();
      }
    }
  }
  throw new Error("It needs Python 3.11 or newer on PATH. Install one, then restart VS Code.");
}

/** Leaves a whole environment or none. */
export async function createEnvironment(
  python: string,
  environment: string,
  wheel: string,
  signal: AbortSignal,
  onLine: (line: string) => void,
): Promise<void> {
  try {
    await run(python, ["-I", "-m", "venv", "--clear", environment], signal, onLine);
    const install = [
      "-I",
      "-u",
      "-m",
      "pip",
      "install",
      "--no-input",
      "--disable-pip-version-check",
    ];
    // Users cannot add to this environment, and `findfn.model` may name any architecture.
    const server = `${wheel}[models]`;
    await run(environmentProgram(environment, "python"), [...install, server], signal, onLine);
  } catch (error) {
    await rm(environment, { recursive: true, force: true, maxRetries: 3 });
    throw error;
  }
}
