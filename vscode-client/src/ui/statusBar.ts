import * as vscode from "vscode";
import { percentDone, whyEmpty, type Status } from "../server/protocol";
import type { Condition, Server } from "../server/server";
import { count, withoutIcons } from "../text";

const MAX_ERROR_LENGTH = 50;

interface Look {
  text: string;
  // A plain string, which VS Code does not read as Markdown.
  tooltip: string;
  command: string;
  background?: "error" | "warning";
}

export function createStatusBarItem(server: Server): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("status", vscode.StatusBarAlignment.Left);
  item.name = "findfn";
  const update = () => {
    const { text, tooltip, command, background } = lookOf(server.condition);
    item.text = text;
    item.tooltip = tooltip;
    item.command = command;
    item.backgroundColor =
      background && new vscode.ThemeColor(`statusBarItem.${background}Background`);
  };
  update();
  item.show();
  return vscode.Disposable.from(item, server.onDidChange(update));
}

function lookOf(condition: Condition): Look {
  switch (condition.state) {
    case "starting":
    case "installing":
      return {
        text: `$(loading~spin) findfn: ${condition.state}`,
        tooltip: "Click to show the log.",
        command: "findfn.showLog",
      };
    case "missing":
      return {
        text: "$(cloud-download) findfn: install the server",
        tooltip: `${condition.message}\nClick to install the copy that comes with this extension.`,
        command: "findfn.installServer",
        background: "warning",
      };
    case "stopped":
    case "error": {
      const message = condition.message ?? "";
      const short =
        message.length > MAX_ERROR_LENGTH ? `${message.slice(0, MAX_ERROR_LENGTH)}…` : message;
      return {
        text: `$(error) findfn: ${withoutIcons(short)}`,
        tooltip: `${message}\nClick to show the log.`,
        command: "findfn.showLog",
        background: "error",
      };
    }
    case "indexing":
      return searchable(`$(loading~spin) findfn: indexing ${percentDone(condition)}%`, condition);
    case "ready":
      return whyEmpty(condition)
        ? searchable("$(info) findfn: nothing to search", condition)
        : searchable(`$(search) findfn: ${count(condition.files, "file")}`, condition);
  }
}

function searchable(text: string, status: Status): Look {
  const { units, methods, files, skipped } = status;
  const lines = [
    whyEmpty(status) ??
      `${count(units, "unit")} (${count(methods, "method")}) in ${count(files, "file")}`,
    ...Object.entries(skipped).map(([why, amount]) => `Skipped ${count(amount, "file")}: ${why}`),
    "Click to search.",
  ];
  return { text, tooltip: lines.join("\n"), command: "findfn.searchCode" };
}
