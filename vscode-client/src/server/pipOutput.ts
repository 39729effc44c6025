// What pip and venv print, in plain words.

const COMPILER_ADVICE: Partial<Record<NodeJS.Platform, string>> = {
  darwin: "Run xcode-select --install",
  win32: "Install the Microsoft C++ Build Tools",
  linux: "Install g++ (on Debian and Ubuntu: sudo apt install g++)",
};

/** The step that this line begins, if it begins one. */
export function stepOf(line: string): string | undefined {
  if (line.startsWith("Collecting ")) return "downloading its dependencies";
  if (line.startsWith("Building wheels")) return "compiling hnswlib, which takes about a minute";
  if (line.startsWith("Installing collected")) return "unpacking";
  return undefined;
}

export function explainFailure(lines: string[], platform = process.platform): string {
  const output = lines.join("\n");
  if (output.includes("No space left on device")) return "The disk is full.";
  if (/ensurepip is not\s+available|No module named (venv|ensurepip)/.test(output)) {
    return "Python's venv module is missing (on Debian and Ubuntu: sudo apt install python3-venv).";
  }
  if (output.includes("Python.h")) {
    return "Python's headers are missing (on Debian and Ubuntu: sudo apt install python3-dev).";
  }
  if (/Failed (building wheel for|to build) hnswlib/.test(output)) {
    const advice = COMPILER_ADVICE[platform] ?? "Install one";
    return `Its hnswlib library needs a working C++ compiler. ${advice}, then try again.`;
  }
  const unmatched = /No matching distribution found for ([\w.-]+)/.exec(output)?.[1];
  const lostConnection = /ConnectionError|ConnectTimeout|ReadTimeout|ProxyError|SSLError/;
  // pip also warns of connections that it then retries with success.
  if (lostConnection.test(unmatched ? output : lines.slice(-3).join("\n"))) {
    return "Its dependencies could not be downloaded. Check your connection and pip's proxy.";
  }
  if (unmatched) return `pip found no build of ${unmatched} for this system and Python version.`;
  const lastLine = lines.findLast((line) => line.startsWith("ERROR")) ?? lines.findLast(Boolean);
  return lastLine ?? "Python stopped and printed nothing.";
}
