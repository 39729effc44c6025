import * as vscode from "vscode";
import type { Hit, Scope } from "../server/protocol";
import type { Condition, Server } from "../server/server";
import { messageOf } from "../text";
import * as notices from "./notices";
import { showError } from "./notifications";
import { buttonsFor, SHOW_IN_PANEL, SHOW_IN_VIEW, titleOf } from "./pickerTitle";
import { Preview } from "./preview";
import { QueryBox } from "./queryBox";
import type { RecentSearches } from "./recentSearches";
import { showInReferencesPanel } from "./referencesPanel";
import type { ResultsView } from "./resultsView";
import { hitRow, keyOf, noticeRow, type Row } from "./rows";
import { conditionFor, inScope, onDidChangeFor, scopeAfter } from "./scope";
import { find, type Search } from "./search";
import { openHit } from "./target";

// A preview unfolds the explorer, so neither typing nor a held arrow key opens a file at each step.
const PREVIEW_PAUSE_MS = { first: 600, chosen: 120 };
const PARTIAL_REFRESH_MS = 2000;

interface Parts {
  server: Server;
  results: ResultsView;
  recent: RecentSearches;
}

/** Ranked hits that follow the user's typing and the state of the index. */
export class Picker {
  private static current: Picker | undefined;
  private readonly pick = vscode.window.createQuickPick<Row>();
  // One that replaces another can still restore the view from before both.
  private readonly preview: Preview = Picker.current?.close() ?? new Preview();
  private readonly subscriptions: vscode.Disposable;
  /** Without one, typing filters the hits and asks for no new ones. */
  private readonly box: QueryBox | undefined;
  /** Unless a typed `in:` word says otherwise. */
  private scope: Scope | undefined;
  private request = new vscode.CancellationTokenSource();
  /** Set while the rows on screen belong to older text. */
  private rowsAreStale = true;
  private acceptWhenFresh = false;
  private refreshedAt = 0;
  private refreshedIn = "";

  constructor(
    private readonly parts: Parts,
    private readonly first: Search,
    private readonly listsOnAccept: boolean,
  ) {
    const { pick } = this;
    this.scope = first.scope;
    this.box = "text" in first ? new QueryBox(first) : undefined;
    // Not in the stable API. Without it, a row whose label resembles the query jumps the ranking.
    Object.assign(pick, { sortByLabel: false });
    pick.matchOnDescription = !this.box;
    pick.placeholder = this.box
      ? "Describe the code. Narrow with path:GLOB, lang:NAME or kind:NAME, or add in:libraries."
      : "Filter by name or path";
    pick.value = this.box?.initialValue ?? "";
    this.subscriptions = vscode.Disposable.from(
      onDidChangeFor(
        parts.server,
        () => this.search,
        () => this.followServer(),
      ),
      pick.onDidChangeValue((value) => this.followTyping(value)),
      pick.onDidChangeActive(([row]) =>
        this.preview.show(row?.hit, PREVIEW_PAUSE_MS[this.chosenRow() ? "chosen" : "first"]),
      ),
      pick.onDidAccept(() => this.accept()),
      pick.onDidTriggerItemButton(({ item }) => this.open(item, vscode.ViewColumn.Beside)),
      pick.onDidTriggerButton((button) => {
        if (button === SHOW_IN_VIEW) this.showInView();
        else if (button === SHOW_IN_PANEL) this.showInPanel();
        else this.nextScope();
      }),
      pick.onDidHide(() => this.closeThen(() => this.preview.abandon())),
    );
  }

  /** Bound to Escape, because `onDidHide` does not tell Escape from a loss of focus. */
  static cancel(): void {
    const picker = Picker.current;
    picker?.closeThen(() => picker.preview.restore());
  }

  static nextScope(): void {
    Picker.current?.nextScope();
  }

  private static setCurrent(picker: Picker | undefined): void {
    Picker.current = picker;
    void vscode.commands.executeCommand("setContext", "findfn.pickerIsOpen", Boolean(picker));
  }

  show(): void {
    Picker.setCurrent(this);
    this.followServer();
    this.pick.show();
  }

  private get search(): Search {
    return { ...(this.box?.searchFor(this.pick.value) ?? this.first), scope: this.scope };
  }

  private get condition(): Condition {
    return conditionFor(this.parts.server.condition, this.search);
  }

  private get hits(): Hit[] {
    return this.pick.items.flatMap((row) => row.hit ?? []);
  }

  private followTyping(value: string): void {
    if (!this.box) return;
    this.askAgain();
    void this.box.follow(value).then(async (isRecovered) => {
      if (isRecovered && Picker.current === this) await this.refresh();
    });
  }

  private nextScope(): void {
    const { search } = this;
    const scope = scopeAfter(search);
    if (!scope) return;
    const next = inScope(search, scope);
    this.scope = scope;
    if ("text" in next && "text" in search && next.text !== search.text)
      this.pick.value = next.text;
    this.askAgain();
  }

  /** With no pause: the server drops a request that is cancelled while it waits its turn. */
  private askAgain(): void {
    this.rowsAreStale = true;
    this.acceptWhenFresh = false;
    void this.refresh();
  }

  private showTitle(): void {
    const { pick, search } = this;
    const buttons = buttonsFor(search);
    if (pick.buttons.at(-1) !== buttons.at(-1)) pick.buttons = buttons;
    pick.title = titleOf(search, this.condition, this.hits);
  }

  private followServer(): void {
    const { condition } = this;
    this.showTitle();
    // While indexing goes on, rows must not shift under someone who is going through them.
    const isDue = Date.now() - this.refreshedAt > PARTIAL_REFRESH_MS && !this.chosenRow();
    if (condition.state !== "indexing" || this.refreshedIn !== "indexing" || isDue) {
      void this.refresh();
    }
  }

  private async refresh(): Promise<void> {
    this.request.cancel();
    this.request = new vscode.CancellationTokenSource();
    const { token } = this.request;
    this.refreshedAt = Date.now();
    this.refreshedIn = this.condition.state;
    this.pick.busy = true;
    const rows = await this.findRows(token);
    if (token.isCancellationRequested) return;
    this.showRows([...rows, ...notices.footnotesOf(this.condition).map(noticeRow)]);
    this.showTitle();
    this.pick.busy = this.rowsAreStale = false;
    const [best] = this.pick.items;
    if (this.acceptWhenFresh && best) this.choose(best);
    this.acceptWhenFresh = false;
  }

  private async findRows(token: vscode.CancellationToken): Promise<Row[]> {
    const { server, recent } = this.parts;
    const obstacle = notices.obstacleOf(server.condition);
    if (obstacle) return [noticeRow(obstacle)];
    const { search } = this;
    try {
      if (!("text" in search) || search.text) {
        const hits = await find(server, search, token);
        recent.noteAsLast(search);
        if (hits.length) return hits.map((hit) => hitRow(hit, Boolean(this.box)));
      }
      const notice = notices.whyNoHits(this.condition, search);
      return notice ? [noticeRow(notice)] : [];
    } catch (error) {
      return [noticeRow(notices.noticeOf("warning", messageOf(error)))];
    }
  }

  private showRows(rows: Row[]): void {
    const { pick } = this;
    if (rows.map(keyOf).join() === pick.items.map(keyOf).join()) return;
    const chosen = this.rowsAreStale ? undefined : this.chosenRow();
    pick.items = rows;
    const same = chosen && rows.find((row) => keyOf(row) === keyOf(chosen));
    if (same) pick.activeItems = [same];
  }

  /** The row that the user has moved to, unless it is the first. */
  private chosenRow(): Row | undefined {
    const [active] = this.pick.activeItems;
    return active === this.pick.items[0] ? undefined : active;
  }

  private accept(): void {
    const [row] = this.pick.selectedItems;
    // If Enter came faster than the answer, it means the best hit for all that was typed.
    if (this.rowsAreStale && (!row || row === this.pick.items[0])) this.acceptWhenFresh = true;
    else if (row) this.choose(row);
  }

  private choose(row: Row): void {
    const { command } = row;
    if (command) {
      this.closeThen(async () => {
        await this.preview.restore();
        const details: unknown[] = command.arguments ?? [];
        await vscode.commands.executeCommand(command.command, ...details);
      });
    } else this.open(row, vscode.ViewColumn.Active);
  }

  private open({ hit }: Row, viewColumn: vscode.ViewColumn): void {
    if (!hit) return;
    const settings = vscode.workspace.getConfiguration("workbench.editor");
    const preview = settings.get("enablePreviewFromQuickOpen", false);
    const { search, parts } = this;
    parts.recent.add(search);
    this.closeThen(async () => {
      // By way of the previous view, so that Go Back returns there and not to a preview.
      await this.preview.restore();
      if (this.listsOnAccept) await parts.results.show(search);
      await openHit(hit, { viewColumn, preview });
    });
  }

  private showInView(): void {
    const { search } = this;
    if ("text" in search && !search.text) return;
    this.closeThen(async () => {
      await this.preview.restore();
      await this.parts.results.show(search);
    });
  }

  private showInPanel(): void {
    const { search, hits, parts } = this;
    if (!hits.length) return;
    parts.recent.add(search);
    this.closeThen(async () => {
      await this.preview.restore();
      await showInReferencesPanel(parts.server, search, hits);
    });
  }

  private closeThen(action: () => Promise<void>): void {
    this.close();
    action().catch((error: unknown) => showError(messageOf(error)));
  }

  private close(): Preview {
    if (Picker.current === this) Picker.setCurrent(undefined);
    this.subscriptions.dispose();
    this.request.cancel();
    this.pick.dispose();
    return this.preview;
  }
}
