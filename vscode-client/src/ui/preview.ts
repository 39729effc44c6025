import { setTimeout as delay } from "node:timers/promises";
import * as vscode from "vscode";
import type { Hit } from "../server/protocol";
import { isSame } from "./moves";
import { lockActiveFile } from "./readOnly";
import { documentOf, lineStart, targetOf, type Target } from "./target";
import { ViewSnapshot } from "./viewSnapshot";

// Pressing the mouse button hides the picker, and what was clicked opens only at its release.
const CLICK_MS = 400;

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
  private decorate: ((editor: vscode.TextEditor) => void) | undefined;
  // A notebook's cell gets an editor only once it has scrolled into view.
  private readonly editors = vscode.window.onDidChangeVisibleTextEditors((editors) => {
    for (const editor of editors) this.decorate?.(editor);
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
    this.before.dispose();
    await this.before.restore({ takeFocus: true });
  }

  /**
   * For a picker that lost the focus. What the user went to stays, and that may be the preview.
   * Another picker may be open, and what is typed for it must not land in the editor.
   */
  async abandon(): Promise<void> {
    const moves: vscode.TextEditorSelectionChangeEvent[] = [];
    const listener = vscode.window.onDidChangeTextEditorSelection((move) => moves.push(move));
    await Promise.all([this.end(), delay(CLICK_MS)]);
    listener.dispose();
    const { before } = this;
    const wasEntered = moves.some(({ kind, textEditor }) => kind && before.holds(textEditor));
    try {
      if (wasEntered || before.hasUserChosenTab) await before.keepActiveTab();
      else await before.restore({ takeFocus: false });
      await before.uncoverOpenedTab();
    } finally {
      before.dispose();
    }
  }

  private async end(): Promise<void> {
    clearTimeout(this.timer);
    await this.opening;
    this.highlight.dispose();
    this.matchHighlight.dispose();
    this.editors.dispose();
  }

  private async reveal(hit: Hit): Promise<void> {
    const target = await targetOf(hit);
    const lines = (first: number, last: number) =>
      new vscode.Range(lineStart(first + target.offset), lineStart(last + target.offset));
    const match = hit.matchLine === undefined ? [] : [lines(hit.matchLine, hit.matchLine)];
    const whole = lines(hit.range.start.line, hit.range.end.line);
    const decorate = (editor: vscode.TextEditor) => {
      const isTarget = isSame(editor.document.uri, documentOf(target));
      editor.setDecorations(this.highlight, isTarget ? [whole] : []);
      editor.setDecorations(this.matchHighlight, isTarget ? match : []);
    };
    this.decorate = decorate;
    if (await this.before.makeRoomFor(target.file)) await this.visit(target, match[0]);
    vscode.window.visibleTextEditors.forEach(decorate);
    // Before the next preview takes its place.
    await lockActiveFile();
  }

  /** The picker covers the top of the editor, so the hit goes to the centre. */
  private async visit({ file, cell, name }: Target, match?: vscode.Range): Promise<void> {
    if (cell) {
      const editor = await this.before.visitNotebook(cell.notebook);
      editor.selection = new vscode.NotebookRange(cell.index, cell.index + 1);
      editor.revealRange(editor.selection, vscode.NotebookEditorRevealType.InCenter);
    } else {
      const editor = await this.before.visit(file);
      editor.revealRange(match ?? name, vscode.TextEditorRevealType.InCenter);
    }
  }
}
