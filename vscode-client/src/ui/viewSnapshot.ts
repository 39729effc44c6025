import * as vscode from "vscode";

/** The active editor group before any preview: its tabs, and how far each was scrolled. */
export class ViewSnapshot {
  private readonly column = vscode.window.tabGroups.activeTabGroup.viewColumn;
  private readonly tabs = [...vscode.window.tabGroups.activeTabGroup.tabs];
  private readonly activeTab = this.tabs.find((tab) => tab.isActive);
  private readonly hadPreviewTab = this.tabs.some((tab) => tab.isPreview);
  /** For each visited file, what scrolls it back to where it was found. */
  private readonly visited = new Map<string, () => Promise<void>>();

  /** Shows a file in a way that `restore` can undo. */
  async visit(uri: vscode.Uri): Promise<vscode.TextEditor> {
    const editor = await this.show(uri);
    const topLine = editor.visibleRanges[0]?.start.line ?? 0;
    await this.arrive(uri, () => this.scrollBack(uri, topLine));
    return editor;
  }

  async visitNotebook(notebook: vscode.NotebookDocument): Promise<vscode.NotebookEditor> {
    const editor = await this.showNotebook(notebook);
    const {
      selections,
      visibleRanges: [top],
    } = editor;
    await this.arrive(notebook.uri, async () => {
      const again = await this.showNotebook(notebook);
      again.selections = selections;
      if (top)
        again.revealRange(top.with({ end: top.start + 1 }), vscode.NotebookEditorRevealType.AtTop);
    });
    return editor;
  }

  async restore({ takeFocus }: { takeFocus: boolean }): Promise<void> {
    if (!this.visited.size) return;
    await this.closeVisitedTabs();
    for (const [file, scrollBack] of this.visited) {
      if (this.wasOpen(file)) await scrollBack();
    }
    if (!this.activeTab) return;
    const { input } = this.activeTab;
    if (takeFocus) {
      // No API shows a tab of any kind. With ours closed, each is back at its index.
      const index = this.tabs.indexOf(this.activeTab);
      await vscode.commands.executeCommand("workbench.action.openEditorAtIndex", index);
    } else if (input instanceof vscode.TabInputText) await this.show(input.uri);
    else if (input instanceof vscode.TabInputNotebook) {
      await this.showNotebook(await vscode.workspace.openNotebookDocument(input.uri));
    }
  }

  private async arrive(uri: vscode.Uri, scrollBack: () => Promise<void>): Promise<void> {
    const file = uri.toString();
    if (!this.visited.has(file)) this.visited.set(file, scrollBack);
    await this.closeVisitedTabs(file);
  }

  private show(uri: vscode.Uri): Thenable<vscode.TextEditor> {
    return vscode.window.showTextDocument(uri, this.optionsFor(uri));
  }

  private showNotebook(notebook: vscode.NotebookDocument): Thenable<vscode.NotebookEditor> {
    return vscode.window.showNotebookDocument(notebook, this.optionsFor(notebook.uri));
  }

  private optionsFor(uri: vscode.Uri) {
    // A group has one preview tab. The user's must be neither replaced nor made permanent.
    const preview = !this.hadPreviewTab || this.wasOpen(uri.toString());
    return { viewColumn: this.column, preview, preserveFocus: true };
  }

  private async closeVisitedTabs(except?: string): Promise<void> {
    const ours = this.currentTabs().filter((tab) => {
      const file = fileOf(tab);
      return (
        file && file !== except && this.visited.has(file) && !this.wasOpen(file) && !tab.isDirty
      );
    });
    await vscode.window.tabGroups.close(ours, true);
  }

  private async scrollBack(uri: vscode.Uri, topLine: number): Promise<void> {
    const editor = await this.show(uri);
    const line = topLine + linesKeptAbove(editor.document);
    editor.revealRange(new vscode.Range(line, 0, line, 0), vscode.TextEditorRevealType.AtTop);
  }

  private wasOpen(file: string): boolean {
    return this.tabs.some((tab) => fileOf(tab) === file);
  }

  private currentTabs(): readonly vscode.Tab[] {
    const groups = vscode.window.tabGroups.all;
    return groups.find((group) => group.viewColumn === this.column)?.tabs ?? [];
  }
}

function fileOf({ input }: vscode.Tab): string | undefined {
  const isFile = input instanceof vscode.TabInputText || input instanceof vscode.TabInputNotebook;
  return isFile ? input.uri.toString() : undefined;
}

/** VS Code leaves this many lines above one that it is asked to put at the top. */
function linesKeptAbove(document: vscode.TextDocument): number {
  const settings = vscode.workspace.getConfiguration("editor", document);
  const isSticky = settings.get<boolean>("stickyScroll.enabled");
  const sticky = isSticky ? settings.get("stickyScroll.maxLineCount", 0) : 0;
  return Math.max(sticky, settings.get("cursorSurroundingLines", 0));
}
