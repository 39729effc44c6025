import * as vscode from "vscode";
import { withoutLinks } from "../text";

/** Each button's label, and the command that it runs. */
type Buttons = Record<string, string>;
type Show = (message: string, ...labels: string[]) => Thenable<string | undefined>;

export function showError(message: string, buttons: Buttons = {}): void {
  notify(vscode.window.showErrorMessage, `findfn: ${message}`, buttons);
}

/** These quote settings and paths, which the language client would let become links. */
export function showServerMessage(message: string, isError: boolean): void {
  notify(isError ? vscode.window.showErrorMessage : vscode.window.showWarningMessage, message, {});
}

function notify(show: Show, message: string, buttons: Buttons): void {
  void show(withoutLinks(message), ...Object.keys(buttons)).then((label) => {
    const command = label && buttons[label];
    if (command) void vscode.commands.executeCommand(command);
  });
}
