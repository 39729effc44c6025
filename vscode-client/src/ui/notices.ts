// What the picker and the results view say in place of hits, or beside them.

import * as vscode from "vscode";
import { percentDone, whyEmpty, type Hit, type Status } from "../server/protocol";
import type { Condition } from "../server/server";
import { count, oneLine } from "../text";
import { scopeOf } from "./scope";
import type { Search } from "./search";

const FILTER_WORD = /(?<!\S)\w+:(?:"[^"]*"|\S+)/g;
const MAX_DETAIL_LENGTH = 300;

export interface Notice {
  icon: string;
  label: string;
  detail?: string;
  /** The way out. */
  command?: vscode.Command;
}

export const NO_CLOSE_MATCH = "No close match";

export const NO_FOLDER = {
  icon: "folder-opened",
  label: "Open a folder",
  detail: "No folder is open, so only the open files are searched.",
  command: { title: "Open a folder", command: "workbench.action.files.openFolder" },
} satisfies Notice;

const NO_LIBRARY: Notice = {
  icon: "library",
  label: "No library was found",
  detail: "Install the project's dependencies, or list folders in the setting findfn.libraries.",
  command: settingRemedy({ setting: "libraries" }),
};

export function hasNoFolder(): boolean {
  return !vscode.workspace.workspaceFolders?.length;
}

export function hasNoCloseMatch(hits: Hit[]): boolean {
  return hits[0]?.noCloseMatch ?? false;
}

export function partialNote(condition: Condition): string | undefined {
  if (condition.state !== "indexing") return undefined;
  // The libraries have not been asked for yet.
  if (condition.workspaceState === "ready" && !condition.libraries) return undefined;
  return `${progressOf(condition)}, results are partial`;
}

export function progressOf(status: Status): string {
  const { libraries, workspaceState } = status;
  if (!libraries || workspaceState === "indexing") return `indexing ${percentDone(status)}%`;
  if (!libraries.pending) return "indexing libraries";
  const left = count(libraries.pending, "library", "libraries");
  return `${oneLine(`indexing ${libraries.current}`)}, ${left} left`;
}

/** What stands below the hits: why there may be fewer than the user expects. */
export function footnotesOf(condition: Condition): Notice[] {
  const notes: Notice[] = hasNoFolder() ? [NO_FOLDER] : [];
  if (condition.state !== "ready" || !condition.libraries) return notes;
  const skipped = Object.entries(condition.libraries.skipped);
  if (skipped.length) {
    notes.push({
      icon: "info",
      label: `Skipped ${count(skipped.length, "library", "libraries")}`,
      detail: oneLine(
        skipped.map(([name, why]) => `${name}: ${why}`).join("; "),
        MAX_DETAIL_LENGTH,
      ),
      command: { title: "Show Skipped Files", command: "findfn.showSkippedFiles" },
    });
  } else if (!condition.libraries.count) notes.push(NO_LIBRARY);
  return notes;
}

/** A row is cut at its list's width, so what follows the first clause is set apart. */
export function noticeOf(icon: string, message: string): Notice {
  const [, label = message, detail] = /^(.*?)[;:] (.*)$/s.exec(message) ?? [];
  return { icon, label, detail };
}

/** Why nothing can be searched. Undefined if a search can run. */
export function obstacleOf(condition: Condition): Notice | undefined {
  const { state } = condition;
  if (state === "starting") return { icon: "info", label: "The server is starting…" };
  if (state !== "stopped" && state !== "error") return undefined;
  const command =
    settingRemedy(condition) ??
    (state === "error"
      ? { title: "Reindex", command: "findfn.reindexWorkspace" }
      : { title: "Restart the server", command: "findfn.restartServer" });
  return { icon: "warning", label: command.title, detail: condition.message, command };
}

export function settingRemedy({ setting }: { setting?: string }): vscode.Command | undefined {
  if (!setting) return undefined;
  const title = `Change the setting findfn.${setting}`;
  return { title, command: "findfn.openSetting", arguments: [setting] };
}

/** Why there are no hits. Undefined if nothing is wrong, and nothing was asked. */
export function whyNoHits(condition: Condition, search: Search): Notice | undefined {
  const why = condition.state === "ready" && scopeOf(search) === "workspace" && whyEmpty(condition);
  if (why) return hasNoFolder() ? undefined : noticeOf("info", why);
  if ("text" in search && !search.text) return undefined;
  if ("text" in search && !search.verbatim && !search.text.replace(FILTER_WORD, "").trim()) {
    return {
      icon: "info",
      label: "Describe the code too",
      detail: "Filters only narrow a search.",
    };
  }
  return { icon: "info", label: condition.state === "indexing" ? "No results yet" : "No results" };
}
