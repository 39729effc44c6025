import * as vscode from "vscode";
import { whyEmpty, type Status } from "../server/protocol";
import type { Condition, Server } from "../server/server";
import { count, oneLine, withoutIcons } from "../text";
import { hasNoFolder, NO_FOLDER, progressOf, settingRemedy } from "./notices";

const MAX_ERROR_LENGTH = 50;
const SEARCH = { title: "Search", command: "findfn.searchCode" };
const SHOW_LOG = { title: "Show the log", command: "findfn.showLog" };
const SHOW_SKIPPED = "findfn.showSkippedFiles";

interface Look {
  text: string;
  /** Of the tooltip. */
  lines: string[];
  command: vscode.Command;
  isError?: boolean;
  hasSkipped?: boolean;
}

export function createStatusBarItem(server: Server): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("status", vscode.StatusBarAlignment.Left);
  item.name = "findfn";
  const update = () => {
    const { text, lines, command, isError, hasSkipped } = lookOf(server.condition);
    const tooltip = [...lines, `Click to ${command.title.replace(/^./, (c) => c.toLowerCase())}.`];
    item.text = text;
    // A plain string is not read as Markdown.
    item.tooltip = hasSkipped ? withSkippedLink(tooltip) : tooltip.join("\n");
    item.accessibilityInformation = { label: `findfn: ${tooltip.join("\n")}` };
    item.command = command;
    item.backgroundColor = isError
      ? new vscode.ThemeColor("statusBarItem.errorBackground")
      : undefined;
  };
  update();
  item.show();
  return vscode.Disposable.from(
    item,
    server.onDidChange(update),
    vscode.workspace.onDidChangeWorkspaceFolders(update),
  );
}

function withSkippedLink(lines: string[]): vscode.MarkdownString {
  const markdown = new vscode.MarkdownString();
  for (const line of lines) markdown.appendText(line).appendMarkdown("  \n");
  markdown.isTrusted = { enabledCommands: [SHOW_SKIPPED] };
  return markdown.appendMarkdown(`[Show Skipped Files](command:${SHOW_SKIPPED})`);
}

function lookOf(condition: Condition): Look {
  switch (condition.state) {
    case "starting":
      return { text: "$(loading~spin) findfn: starting", lines: [], command: SHOW_LOG };
    case "stopped":
    case "error": {
      const message = condition.message ?? "";
      return {
        text: `$(error) findfn: ${withoutIcons(oneLine(message, MAX_ERROR_LENGTH))}`,
        lines: [message],
        command: settingRemedy(condition) ?? SHOW_LOG,
        isError: true,
      };
    }
    case "indexing":
      return searchable(
        `$(loading~spin) findfn: ${withoutIcons(progressOf(condition))}`,
        condition,
      );
    case "ready":
      return whyEmpty(condition)
        ? searchable("$(info) findfn: nothing to search", condition)
        : searchable(`$(search) findfn: ${count(condition.files, "file")}`, condition);
  }
}

function searchable(text: string, status: Status): Look {
  const { units, methods, files, skipped, libraries } = status;
  const lines = [
    whyEmpty(status) ??
      `${count(units, "unit")} (${count(methods, "method")}) in ${count(files, "file")}`,
    ...Object.entries(skipped).map(([why, amount]) => `Skipped ${count(amount, "file")}: ${why}`),
  ];
  const left = Object.keys(libraries?.skipped ?? {}).length;
  if (libraries) {
    lines.push(
      `${count(libraries.units, "unit")} in ${count(libraries.count, "library", "libraries")}`,
    );
  }
  if (left) lines.push(`Skipped ${count(left, "library", "libraries")}`);
  if (hasNoFolder() && !whyEmpty(status)) lines.push(NO_FOLDER.detail);
  return { text, lines, command: SEARCH, hasSkipped: Object.keys(skipped).length + left > 0 };
}
