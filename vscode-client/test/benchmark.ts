// Times the last key press to the picker's list, in the real workbench. The extension is that of
// findfn.vsix. The server is the `findfn` on PATH, which must have filled the cache.
// Usage: npm run -s benchmark -- PROJECT CACHE [QUERIES]

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, realpathSync, symlinkSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import { openWindow, window, workbench } from "./workbench";

const KEY_MS = 100;
const TYPED_KEYS = 4;
// A list that has stood for this long is the answer.
const SETTLED_MS = 700;

interface Watched {
  rows: string;
  /** From the key to the frame with the list's last change. */
  ms: number;
}

/** Runs in the page, whose clock leaves the test driver's delays out. */
function watchNextKey(list: Element, settledMs: number): void {
  const read = () =>
    [...list.querySelectorAll<HTMLElement>(".monaco-list-row")]
      .map((row) => `${row.dataset.index ?? ""} ${row.textContent}`)
      .sort()
      .join("\n");
  const watched = new Promise<Watched>((resolve) => {
    const watch = ({ timeStamp: pressed }: Event) => {
      let [rows, changed] = [read(), pressed];
      const end = () => {
        changes.disconnect();
        resolve({ rows, ms: changed - pressed });
      };
      let timer = setTimeout(end, settledMs);
      const changes = new MutationObserver(() => {
        const newer = read();
        if (newer === rows) return;
        rows = newer;
        requestAnimationFrame(() => (changed = performance.now()));
        clearTimeout(timer);
        timer = setTimeout(end, settledMs);
      });
      changes.observe(list, { childList: true, subtree: true, characterData: true });
    };
    document.addEventListener("keydown", watch, { capture: true, once: true });
  });
  Object.assign(globalThis, { watched });
}

async function watch(key: string): Promise<Watched> {
  await window.page.locator(".quick-input-list").evaluate(watchNextKey, SETTLED_MS);
  await window.press(key);
  return window.page.evaluate("watched");
}

/** Undefined if the last key makes no difference to the list. */
async function time(query: string): Promise<number | undefined> {
  await window.search(query.slice(0, -TYPED_KEYS));
  for (const key of query.slice(-TYPED_KEYS, -1)) await delay(KEY_MS).then(() => window.press(key));
  await delay(KEY_MS);
  const { rows, ms } = await watch(query.slice(-1));
  return rows === (await watch("Backspace")).rows ? undefined : ms;
}

try {
  const [project, cache, queries = "../benchmarks/key_presses.txt"] = process.argv.slice(2);
  assert.ok(project && cache, "usage: npm run -s benchmark -- PROJECT CACHE [QUERIES]");
  symlinkSync(realpathSync(cache), workbench.path("cache"));
  const server = execFileSync("sh", ["-c", "command -v findfn"], { encoding: "utf8" }).trim();
  symlinkSync(realpathSync(server), workbench.path("home/findfn"));
  workbench.write(
    "home/server",
    '#!/bin/sh\nFINDFN_CACHE_DIR=~/../cache exec ~/findfn "$@"\n',
    0o755,
  );
  workbench.write("data/Machine/settings.json", '{ "findfn.serverPath": "~/server" }');
  await window.page.setViewportSize({ width: 1280, height: 800 });
  await openWindow(realpathSync(project));
  await window.statusItem.filter({ hasText: /\d files?/ }).waitFor({ timeout: 0 });
  // The first search loads the models, and the first preview the editor.
  await window.search("warm up");
  await window.page.locator(".editor-instance .view-line").first().waitFor();

  const times: number[] = [];
  for (const query of readFileSync(queries, "utf8").trim().split(/\r?\n/)) {
    times.push(...[(await time(query)) ?? []].flat());
  }
  times.sort((a, b) => a - b);
  const percentile = (share: number) =>
    Math.round(times[Math.ceil(share * times.length) - 1] ?? NaN);
  const picker = { median_ms: percentile(0.5), p95_ms: percentile(0.95), samples: times.length };
  console.log(JSON.stringify({ picker }));
} finally {
  await workbench.close();
}
