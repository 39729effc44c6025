import * as vscode from "vscode";

/** The active editor group before any preview: its tabs, and how far each was scrolled. */
export class ViewSnapshot {
  readonly column = vscode.window.tabGroups.activeTabGroup.viewColumn;
  private readonly tabs = [...vscode.window.tabGroups.activeTabGroup.tabs];
  private readonly activeTab = this.tabs.find((tab) => tab.isActive);
  // A group has one preview tab, so ours replaces the user's.
  private readonly previewTab = this.tabs.find((tab) => tab.isPreview);
  // The focus may have gone to another picker, which would close if it lost it.
  private readonly options = { viewColumn: this.column, preview: true, preserveFocus: true };
  private readonly topLines = new Map<string, number>();

  /** Call before scrolling an editor. */
  willScroll({ document, visibleRanges }: vscode.TextEditor): void {
    const file = document.uri.toString();
    if (!this.topLines.has(file)) this.topLines.set(file, visibleRanges[0]?.start.line ?? 0);
  }

  async restore(): Promise<void> {
    if (!this.topLines.size) return;
    const wasOpen = (file: string) => this.tabs.some((tab) => fileOf(tab) === file);
    if (this.previewTab && this.indexOf(this.previewTab) < 0) await this.reopen(this.previewTab);
    const ours = this.currentTabs().filter((tab) => {
      const file = fileOf(tab);
      return file && this.topLines.has(file) && !wasOpen(file) && !tab.isDirty;
    });
    await vscode.window.tabGroups.close(ours, true);
    for (const [file, line] of this.topLines) {
      if (wasOpen(file)) await this.scrollBack(vscode.Uri.parse(file), line);
    }
    if (this.activeTab) await this.activate(this.activeTab);
  }

  private async activate(tab: vscode.Tab): Promise<void> {
    const index = this.indexOf(tab);
    if (index < 0 || this.currentTabs()[index]?.isActive) return;
    if (tab.input instanceof vscode.TabInputText) await this.reopen(tab);
    // No API shows a tab of any kind.
    else await vscode.commands.executeCommand("workbench.action.openEditorAtIndex", index);
  }

  private currentTabs(): readonly vscode.Tab[] {
    const groups = vscode.window.tabGroups.all;
    return groups.find((group) => group.viewColumn === this.column)?.tabs ?? [];
  }

  private indexOf(old: vscode.Tab): number {
    return this.currentTabs().findIndex((tab) => identityOf(tab) === identityOf(old));
  }

  private async reopen({ input, label }: vscode.Tab): Promise<void> {
    const { options } = this;
    const run = vscode.commands.executeCommand;
    if (input instanceof vscode.TabInputTextDiff) {
      await run("vscode.diff", input.original, input.modified, label, options);
    } else if (input instanceof vscode.TabInputText) {
      await run("vscode.open", input.uri, options);
    } else if (input instanceof vscode.TabInputCustom) {
      await run("vscode.openWith", input.uri, input.viewType, options);
    } else if (input instanceof vscode.TabInputNotebook) {
      await run("vscode.openWith", input.uri, input.notebookType, options);
    }
  }

  private async scrollBack(uri: vscode.Uri, topLine: number): Promise<void> {
    const editor = await vscode.window.showTextDocument(uri, this.options);
    const line = topLine + linesKeptAbove(editor.document);
    editor.revealRange(new vscode.Range(line, 0, line, 0), vscode.TextEditorRevealType.AtTop);
  }
}

function fileOf({ input }: vscode.Tab): string | undefined {
  return input instanceof vscode.TabInputText ? input.uri.toString() : undefined;
}

function identityOf(tab: vscode.Tab): string {
  return fileOf(tab) ?? tab.label;
}

/** VS Code leaves this many lines above one that it is asked to put at the top. */
function linesKeptAbove(document: vscode.TextDocument): number {
  const settings = vscode.workspace.getConfiguration("editor", document);
  const isSticky = settings.get<boolean>("stickyScroll.enabled");
  const sticky = isSticky ? settings.get("stickyScroll.maxLineCount", 0) : 0;
  return Math.max(sticky, settings.get("cursorSurroundingLines", 0));
}
