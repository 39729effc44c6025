import * as vscode from "vscode";
import { scopeOf } from "./scope";
import { captionOf, extentOf, type Search, type TextSearch } from "./search";

const KEPT = 20;
const MAX_TOOLTIP_LENGTH = 1000;
const KEYS = { all: "recentSearches", last: "lastSearch" };

/** The workspace's recent searches, and the view that lists them. */
export class RecentSearches implements vscode.TreeDataProvider<TextSearch> {
  private readonly changes = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.changes.event;
  private readonly view: vscode.Disposable;

  constructor(private readonly memory: vscode.Memento) {
    this.view = vscode.window.registerTreeDataProvider("findfn.recent", this);
  }

  /** The last text that was searched for, even if nothing came of it. */
  get last(): TextSearch {
    return this.memory.get(KEYS.last, { text: "" });
  }

  noteAsLast(search: Search): void {
    if (!("text" in search)) return;
    void this.memory.update(KEYS.last, { text: search.text, verbatim: search.verbatim });
  }

  add(search: Search): void {
    if (!("text" in search)) return;
    const others = this.getChildren().filter(
      (other) =>
        other.text !== search.text ||
        other.folder !== search.folder ||
        scopeOf(other) !== scopeOf(search),
    );
    this.noteAsLast(search);
    this.keep([search, ...others].slice(0, KEPT));
  }

  clear(): void {
    void this.memory.update(KEYS.last, undefined);
    this.keep([]);
  }

  getChildren(): TextSearch[] {
    return this.memory.get(KEYS.all, []);
  }

  getTreeItem(search: TextSearch): vscode.TreeItem {
    const extent = extentOf(search);
    return Object.assign(new vscode.TreeItem(captionOf(search)), {
      description: extent && `in ${extent}`,
      tooltip: search.text.slice(0, MAX_TOOLTIP_LENGTH),
      iconPath: new vscode.ThemeIcon("history"),
      command: { title: "Search Again", command: "findfn.searchAgain", arguments: [search] },
    });
  }

  dispose(): void {
    this.view.dispose();
  }

  private keep(searches: TextSearch[]): void {
    void this.memory.update(KEYS.all, searches);
    this.changes.fire();
  }
}
