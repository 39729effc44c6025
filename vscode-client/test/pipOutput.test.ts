import assert from "node:assert/strict";
import { test } from "node:test";
import { explainFailure } from "../src/server/pipOutput";

const RETRY =
  "WARNING: Retrying after connection broken by 'NewConnectionError(...)': /simple/rich/";
const NO_COMPILER = [
  "      RuntimeError: Unsupported compiler -- at least C++11 support is needed!",
  "  ERROR: Failed building wheel for hnswlib",
  "Failed to build hnswlib",
];

const CASES: [string, string[], RegExp][] = [
  ["no compiler", NO_COMPILER, /C\+\+ compiler\. Install g\+\+/],
  ["no compiler, after a download that was retried", [RETRY, ...NO_COMPILER], /C\+\+ compiler/],
  ["no headers", ["fatal error: Python.h: No such file", ...NO_COMPILER], /python3-dev/],
  [
    "no venv",
    ["The virtual environment was not created successfully because ensurepip is not", "available."],
    /python3-venv/,
  ],
  ["no connection", [RETRY, "ERROR: No matching distribution found for rich>=14"], /connection/],
  [
    "an unsupported system",
    ["ERROR: No matching distribution found for onnxruntime<2,>=1.31"],
    /no build of onnxruntime for this system/,
  ],
  ["anything else", ["ERROR: Something new", "a hint", ""], /^ERROR: Something new$/],
];

for (const [name, lines, explanation] of CASES) {
  test(`a failed install is explained: ${name}`, () => {
    assert.match(explainFailure(lines, "linux"), explanation);
  });
}
