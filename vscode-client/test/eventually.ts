import assert from "node:assert/strict";
import { setTimeout as delay } from "node:timers/promises";

const PATIENCE_MS = 60_000;

/** Repeats `attempt` until it stops throwing. */
export async function eventually<T>(attempt: () => T | Promise<T>): Promise<T> {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await delay(100);
    }
  }
}

/** Waits until `read` gives the value, or text that matches the pattern. */
export async function becomes(read: () => Promise<unknown>, expected: unknown): Promise<void> {
  await eventually(async () => {
    const actual = await read();
    if (expected instanceof RegExp) assert.match(String(actual), expected);
    else assert.deepEqual(actual, expected);
  });
}

/** For a value that a fault would change a moment later. */
export async function stays(read: () => Promise<unknown>, expected: unknown): Promise<void> {
  await becomes(read, expected);
  await delay(1000);
  assert.deepEqual(await read(), expected);
}
