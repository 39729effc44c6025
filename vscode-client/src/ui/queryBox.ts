import * as vscode from "vscode";
import { oneLine } from "../text";
import type { TextSearch } from "./search";

const MAX_SHOWN_LENGTH = 500;

/** The picker's box holds one line. Until that is edited, it stands for the text that it came from. */
export class QueryBox {
  private shown: string;
  private previous: string;

  constructor(private whole: TextSearch) {
    this.previous = this.shown = whole.verbatim
      ? oneLine(whole.text, MAX_SHOWN_LENGTH)
      : whole.text.replace(/\n/g, " ");
  }

  get initialValue(): string {
    return this.shown;
  }

  searchFor(value: string): TextSearch {
    return value === this.shown ? this.whole : { text: value.trim(), folder: this.whole.folder };
  }

  /** The box turns a paste's line breaks into spaces. True if they were found on the clipboard. */
  async follow(value: string): Promise<boolean> {
    const isKeystroke = Math.abs(value.length - this.previous.length) <= 1;
    this.previous = value;
    // A browser asks the user before it lets the clipboard be read, so there it takes a sign:
    // indentation or a blank line.
    const isDesktop = vscode.env.uiKind === vscode.UIKind.Desktop;
    if (isKeystroke || !(isDesktop ? /\s/ : /\s\s|\t/).test(value)) return false;
    const text = (await vscode.env.clipboard.readText()).trim();
    if (!/[\r\n]/.test(text) || oneLine(text) !== oneLine(value)) return false;
    [this.shown, this.whole] = [value, { ...this.whole, text, verbatim: true }];
    return true;
  }
}
