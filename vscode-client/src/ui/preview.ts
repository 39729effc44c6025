import { setTimeout as delay } from "node:timers/promises";
import * as vscode from "vscode";
import type { Hit } from "../server/protocol";
import { cursorOf, matchOf, rangeOf, uriOf } from "./hits";
import { ViewSnapshot } from "./viewSnapshot";

// A click hides the picker before VS Code reports where it landed.
const CLICK_MS = 150;

/** Shows hits behind the picker. It scrolls and highlights, and never moves a cursor. */
export class Preview {
  private readonly before = new ViewSnapshot();
  private readonly highlight = vscode.window.createTextEditorDecorationType({
    backgroundColor: new vscode.ThemeColor("editor.rangeHighlightBackground"),
    isWholeLine: true,
  });
  private readonly matchHighlight = vscode.window.createTextEditorDecorationType({
    backgroundColor: new vscode.ThemeColor("editor.findMatchHighlightBackground"),
    // High-contrast themes have a border in place of the background.
    borderColor: new vscode.ThemeColor("editor.findMatchHighlightBorder"),
    borderStyle: "solid",
    borderWidth: "1px 0",
    isWholeLine: true,
  });
  private wasClicked = false;
  private readonly clicks = vscode.window.onDidChangeTextEditorSelection(({ kind }) => {
    this.wasClicked ||= kind === vscode.TextEditorSelectionChangeKind.Mouse;
  });
  private timer: NodeJS.Timeout | undefined;
  private opening = Promise.resolve();

  /** Unless another hit is shown within `pauseMs`. */
  show(hit: Hit | undefined, pauseMs: number): void {
    clearTimeout(this.timer);
    if (!hit) return;
    this.timer = setTimeout(() => {
      // A file that will not open has no preview. Accepting its row reports why.
      this.opening = this.opening.then(() => this.reveal(hit)).catch(() => undefined);
    }, pauseMs);
  }

  async restore(): Promise<void> {
    await this.end();
    await this.before.restore({ takeFocus: true });
  }

  /**
   * For a picker that lost the focus. A click into the code keeps the preview. Otherwise another
   * picker may be open, and what is typed for it must not land in the editor.
   */
  async abandon(): Promise<void> {
    clearTimeout(this.timer);
    await delay(CLICK_MS);
    await this.end();
    if (!this.wasClicked) await this.before.restore({ takeFocus: false });
  }

  private async end(): Promise<void> {
    clearTimeout(this.timer);
    await this.opening;
    this.highlight.dispose();
    this.matchHighlight.dispose();
    this.clicks.dispose();
  }

  private async reveal(hit: Hit): Promise<void> {
    const editor = await this.before.visit(uriOf(hit));
    editor.setDecorations(this.highlight, [rangeOf(hit.range)]);
    const match = matchOf(hit);
    editor.setDecorations(this.matchHighlight, match ? [match] : []);
    // The picker covers the top of the editor.
    editor.revealRange(match ?? cursorOf(hit), vscode.TextEditorRevealType.InCenter);
  }
}
