import * as vscode from "vscode";
import type { Hit, Scope } from "../server/protocol";
import type { Condition, Server } from "../server/server";
import { count, messageOf } from "../text";
import { entriesOf, Listing } from "./listing";
import * as notices from "./notices";
import type { RecentSearches } from "./recentSearches";
import { fileNodes, noticeNode, type Node } from "./resultsTree";
import { conditionFor, scopeOf } from "./scope";
import { captionOf, extentOf, find, type Search } from "./search";

const VIEW = "findfn.results";
const SNIPPET_LINES = 3;

interface Answer {
  search: Search;
  /** The state of the server when it was asked. */
  state: string;
  listing?: Listing;
  /** What stands in for hits. */
  notice?: notices.Notice;
}

/** The hits of one search, which stay in the side bar while the user works through them. */
export class ResultsView implements vscode.TreeDataProvider<Node> {
  private readonly changes = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.changes.event;
  private readonly view: vscode.TreeView<Node>;
  private readonly subscriptions: vscode.Disposable;
  private request = new vscode.CancellationTokenSource();
  private asked: Pick<Answer, "search" | "state"> | undefined;
  private answer: Answer | undefined;
  private answers = 0;

  constructor(
    private readonly server: Server,
    private readonly recent: RecentSearches,
  ) {
    this.view = vscode.window.createTreeView(VIEW, {
      treeDataProvider: this,
      showCollapseAll: true,
    });
    this.subscriptions = vscode.Disposable.from(
      this.view,
      server.onDidChange(() => this.followServer()),
    );
  }

  /** That of the search on show. */
  get scope(): Scope {
    return this.asked ? scopeOf(this.asked.search) : "workspace";
  }

  async show(search: Search): Promise<void> {
    this.recent.add(search);
    await Promise.all([this.run(search), vscode.commands.executeCommand(`${VIEW}.focus`)]);
  }

  async refresh(): Promise<void> {
    if (this.asked) await this.run(this.asked.search);
  }

  clear(): void {
    this.request.cancel();
    this.asked = undefined;
    this.display(undefined);
  }

  getChildren(parent?: Node): Node[] {
    if (parent) return parent.children ?? [];
    if (!this.answer) return [];
    const { listing, notice, search } = this.answer;
    const shown = [notice ?? [], notices.footnotesOf(this.conditionFor(search))].flat();
    return [...fileNodes(listing?.entries ?? [], this.answers), ...shown.map(noticeNode)];
  }

  getTreeItem(node: Node): vscode.TreeItem {
    return node;
  }

  dispose(): void {
    this.request.cancel();
    this.answer?.listing?.dispose();
    this.subscriptions.dispose();
  }

  /** A full answer stays until Refresh. Any other is replaced when the server has got further. */
  private followServer(): void {
    if (!this.asked) return;
    const condition = this.conditionFor(this.asked.search);
    // The server hears of a newly installed library only through a search, and says so after it.
    const hasNewLibraries = "libraries" in condition && condition.libraries?.pending;
    if (this.asked.state === "ready" && !hasNewLibraries) return;
    if (this.asked.state !== condition.state) void this.refresh();
    else this.showHeading();
  }

  private conditionFor(search: Search): Condition {
    return conditionFor(this.server.condition, search);
  }

  private async run(search: Search): Promise<void> {
    this.request.cancel();
    this.request = new vscode.CancellationTokenSource();
    const { token } = this.request;
    const asked = (this.asked = { search, state: this.conditionFor(search).state });
    const progress = { location: { viewId: VIEW } };
    const found = await vscode.window.withProgress(progress, () => this.ask(search, token));
    if (token.isCancellationRequested) found.listing?.dispose();
    else this.display({ ...asked, ...found });
  }

  private async ask(search: Search, token: vscode.CancellationToken): Promise<Partial<Answer>> {
    const { server } = this;
    const notice = notices.obstacleOf(server.condition);
    if (notice) return { notice };
    try {
      const entries = await entriesOf(await find(server, search, token, SNIPPET_LINES));
      if (!entries.length) return { notice: notices.whyNoHits(this.conditionFor(search), search) };
      return { listing: new Listing(entries, server, search, SNIPPET_LINES) };
    } catch (error) {
      return { notice: notices.noticeOf("warning", messageOf(error)) };
    }
  }

  private display(answer: Answer | undefined): void {
    this.answer?.listing?.dispose();
    this.answer = answer;
    this.answers += 1;
    const update = () => {
      this.showHeading();
      this.changes.fire();
    };
    answer?.listing?.onDidChange(update);
    update();
    void vscode.commands.executeCommand("setContext", "findfn.hasResults", Boolean(answer));
  }

  private showHeading(): void {
    const { answer } = this;
    const hits = answer?.listing?.entries.map(({ hit }) => hit) ?? [];
    this.view.message = answer && headingOf(answer, hits, this.conditionFor(answer.search));
    this.view.description = hits.length ? count(hits.length, "hit") : undefined;
  }
}

function headingOf({ search, state }: Answer, hits: Hit[], condition: Condition): string {
  const extent = extentOf(search);
  const partial = state === "indexing" && notices.partialNote(condition);
  return [
    notices.hasNoCloseMatch(hits) && `${notices.NO_CLOSE_MATCH} for`,
    "text" in search ? `“${captionOf(search)}”` : captionOf(search),
    extent && `in ${extent}`,
    partial && `(${partial})`,
  ]
    .filter(Boolean)
    .join(" ");
}
