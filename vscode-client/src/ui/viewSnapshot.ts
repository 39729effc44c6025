import * as vscode from "vscode";

/** The active editor group before any preview: its tabs, and how far each was scrolled. */
export class ViewSnapshot {
  private readonly column = vscode.window.tabGroups.activeTabGroup.viewColumn;
  private readonly tabs = [...vscode.window.tabGroups.activeTabGroup.tabs];
  private readonly activeTab = this.tabs.find((tab) => tab.isActive);
  private readonly hadPreviewTab = this.tabs.some((tab) => tab.isPreview);
  /** For each visited file, what scrolls it back to where it was found. */
  private readonly visited = new Map<string, () => Promise<void>>();
  private last: { file: string; isPreview: boolean | undefined } | undefined;
  private showing: string | undefined;
  /** What the user has opened since. One of our own steps may have been under way, and covered it. */
  private opened: vscode.Tab | undefined;
  private readonly openings = vscode.window.tabGroups.onDidChangeTabs(({ opened }) => {
    const isTheUsers = (tab: vscode.Tab) =>
      tab.group.viewColumn === this.column && fileOf(tab) !== this.showing;
    this.opened = opened.find(isTheUsers) ?? this.opened;
  });

  /** Whether the user has gone to another tab of the group, or has made the preview permanent. */
  get hasUserChosenTab(): boolean {
    const tab = this.group?.activeTab;
    return !tab || fileOf(tab) !== this.last?.file || tab.isPreview !== this.last?.isPreview;
  }

  private get group(): vscode.TabGroup | undefined {
    return vscode.window.tabGroups.all.find((group) => group.viewColumn === this.column);
  }

  /** A notebook's cell has no column. */
  holds(editor: vscode.TextEditor): boolean {
    return (editor.viewColumn ?? this.column) === this.column;
  }

  /** False if opening the file would make `workbench.editor.limit` close one of the user's tabs. */
  async makeRoomFor(uri: vscode.Uri): Promise<boolean> {
    const isOpen = this.currentTabs().some((tab) => fileOf(tab) === uri.toString());
    if (isOpen || !isFull(this.currentTabs())) return true;
    await this.closeVisitedTabs();
    return !isFull(this.currentTabs());
  }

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

  async keepActiveTab(): Promise<void> {
    const tab = this.group?.activeTab;
    await this.closeVisitedTabs(tab && fileOf(tab));
  }

  async uncoverOpenedTab(): Promise<void> {
    const [opened, active] = [this.opened, this.group?.activeTab].map((tab) => tab && fileOf(tab));
    if (!this.opened || opened === active) return;
    await this.showAgain(this.opened);
    await this.keepActiveTab();
  }

  async restore({ takeFocus }: { takeFocus: boolean }): Promise<void> {
    if (!this.visited.size) return;
    await this.closeVisitedTabs();
    for (const [file, scrollBack] of this.visited) {
      if (this.wasOpen(file)) await scrollBack();
    }
    if (!this.activeTab) return;
    if (takeFocus) {
      // No API shows a tab of any kind. With ours closed, each is back at its index.
      const index = this.tabs.indexOf(this.activeTab);
      await vscode.commands.executeCommand("workbench.action.openEditorAtIndex", index);
    } else await this.showAgain(this.activeTab);
  }

  dispose(): void {
    this.openings.dispose();
  }

  private async showAgain({ input }: vscode.Tab): Promise<void> {
    if (input instanceof vscode.TabInputText) await this.show(input.uri);
    else if (input instanceof vscode.TabInputNotebook) {
      await this.showNotebook(await vscode.workspace.openNotebookDocument(input.uri));
    }
  }

  private async arrive(uri: vscode.Uri, scrollBack: () => Promise<void>): Promise<void> {
    const file = uri.toString();
    if (!this.visited.has(file)) this.visited.set(file, scrollBack);
    await this.closeVisitedTabs(file);
    this.last = { file, isPreview: this.group?.activeTab?.isPreview };
  }

  private show(uri: vscode.Uri): Thenable<vscode.TextEditor> {
    return vscode.window.showTextDocument(uri, this.optionsFor(uri));
  }

  private showNotebook(notebook: vscode.NotebookDocument): Thenable<vscode.NotebookEditor> {
    return vscode.window.showNotebookDocument(notebook, this.optionsFor(notebook.uri));
  }

  private optionsFor(uri: vscode.Uri) {
    this.showing = uri.toString();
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
    return this.group?.tabs ?? [];
  }
}

function isFull(tabsOfGroup: readonly vscode.Tab[]): boolean {
  const limit = vscode.workspace.getConfiguration("workbench.editor.limit");
  const most = limit.get<number>("value", 0);
  if (!limit.get("enabled") || most <= 0) return false;
  const all = vscode.window.tabGroups.all.flatMap(({ tabs }) => tabs);
  const tabs = limit.get("perEditorGroup") ? tabsOfGroup : all;
  return tabs.filter(({ isDirty }) => !(isDirty && limit.get("excludeDirty"))).length >= most;
}

export function fileOf({ input }: vscode.Tab): string | undefined {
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
