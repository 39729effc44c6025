import { setTimeout as delay } from "node:timers/promises";
import * as vscode from "vscode";
import { percentDone } from "../server/protocol";
import type { Server } from "../server/server";
import { messageOf } from "../text";
import { showError } from "./notifications";
import { Preview } from "./preview";
import { showInReferencesPanel } from "./referencesPanel";
import { emptyRows, hitRow, keyOf, messageRow, obstacleRow, type Row } from "./rows";
import type { Source } from "./source";
import { openHit } from "./target";

const TYPING_PAUSE_MS = 80;
// A preview unfolds the explorer, so neither typing nor a held arrow key opens a file at each step.
const PREVIEW_PAUSE_MS = { first: 600, chosen: 120 };
const PARTIAL_REFRESH_MS = 2000;

const SHOW_ALL = {
  iconPath: new vscode.ThemeIcon("references"),
  tooltip: "Show All in the References Panel",
};

/** Ranked hits that follow the user's typing and the state of the index. */
export class Picker {
  private static current: Picker | undefined;
  private readonly pick = vscode.window.createQuickPick<Row>();
  private readonly preview = new Preview();
  private readonly subscriptions: vscode.Disposable;
  private readonly isLive: boolean;
  private request = new vscode.CancellationTokenSource();
  /** Set while the rows on screen belong to older text. */
  private rowsAreStale = true;
  private acceptWhenFresh = false;
  private refreshedAt = 0;
  private refreshedIn = "";

  constructor(
    private readonly server: Server,
    private readonly source: Source,
  ) {
    const { pick } = this;
    this.isLive = source.query !== undefined;
    // Not in the stable API. Without it, a row whose label resembles the query jumps the ranking.
    Object.assign(pick, { sortByLabel: false });
    pick.matchOnDescription = !this.isLive;
    pick.placeholder = source.placeholder;
    pick.value = source.query ?? "";
    pick.buttons = [SHOW_ALL];
    this.subscriptions = vscode.Disposable.from(
      server.onDidChange(() => this.followServer()),
      pick.onDidChangeValue(() => this.followTyping()),
      pick.onDidChangeActive(([row]) =>
        this.preview.show(row?.hit, PREVIEW_PAUSE_MS[this.chosenRow() ? "chosen" : "first"]),
      ),
      pick.onDidAccept(() => this.accept()),
      pick.onDidTriggerItemButton(({ item }) => this.open(item, vscode.ViewColumn.Beside)),
      pick.onDidTriggerButton(() => this.showAll()),
      pick.onDidHide(() => this.closeThen(() => this.preview.abandon())),
    );
  }

  /** Bound to Escape, because `onDidHide` does not tell Escape from a loss of focus. */
  static cancel(): void {
    const picker = Picker.current;
    picker?.closeThen(() => picker.preview.restore());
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

  private followTyping(): void {
    if (!this.isLive) return;
    this.rowsAreStale = true;
    this.acceptWhenFresh = false;
    void this.refresh(TYPING_PAUSE_MS);
  }

  private followServer(): void {
    const { condition } = this.server;
    const note =
      condition.state === "indexing"
        ? ` (indexing ${percentDone(condition)}%, results are partial)`
        : "";
    this.pick.title = `findfn: ${this.source.title}${note}`;
    // While indexing goes on, rows must not shift under someone who is going through them.
    const isDue = Date.now() - this.refreshedAt > PARTIAL_REFRESH_MS && !this.chosenRow();
    if (condition.state !== "indexing" || this.refreshedIn !== "indexing" || isDue) {
      void this.refresh(0);
    }
  }

  private async refresh(pauseMs: number): Promise<void> {
    this.request.cancel();
    this.request = new vscode.CancellationTokenSource();
    const { token } = this.request;
    this.refreshedAt = Date.now();
    this.refreshedIn = this.server.condition.state;
    this.pick.busy = true;
    await delay(pauseMs);
    const rows = await this.findRows(token);
    if (token.isCancellationRequested) return;
    this.showRows(rows);
    this.pick.busy = this.rowsAreStale = false;
    const [best] = rows;
    if (this.acceptWhenFresh && best) this.open(best, vscode.ViewColumn.Active);
    this.acceptWhenFresh = false;
  }

  private async findRows(token: vscode.CancellationToken): Promise<Row[]> {
    const obstacle = obstacleRow(this.server.condition);
    if (obstacle) return [obstacle];
    const text = this.pick.value.trim();
    if (token.isCancellationRequested) return [];
    if (this.isLive && !text) return emptyRows(this.server.condition, false);
    try {
      const hits = await this.source.find(text, token);
      if (hits.length) return hits.map((hit) => hitRow(hit, this.isLive));
      return emptyRows(this.server.condition, true);
    } catch (error) {
      return [messageRow("warning", messageOf(error))];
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
    const isFirst = !row || row === this.pick.items[0];
    if (row?.command) {
      const { command } = row;
      this.closeThen(async () => {
        await this.preview.restore();
        await vscode.commands.executeCommand(command);
      });
    } else if (this.rowsAreStale && isFirst) {
      // Enter came faster than the answer. It means the best hit for all that was typed.
      this.acceptWhenFresh = true;
    } else if (row) this.open(row, vscode.ViewColumn.Active);
  }

  private open({ hit }: Row, viewColumn: vscode.ViewColumn): void {
    if (!hit) return;
    const settings = vscode.workspace.getConfiguration("workbench.editor");
    const preview = settings.get("enablePreviewFromQuickOpen", false);
    this.closeThen(async () => {
      // By way of the previous view, so that Go Back returns there and not to a preview.
      await this.preview.restore();
      await openHit(hit, { viewColumn, preview });
    });
  }

  private showAll(): void {
    const hits = this.pick.items.flatMap((row) => row.hit ?? []);
    const text = this.pick.value.trim();
    if (!hits.length) return;
    this.closeThen(async () => {
      await this.preview.restore();
      await showInReferencesPanel(this.server, this.source, text, hits);
    });
  }

  private closeThen(action: () => Promise<void>): void {
    if (Picker.current === this) Picker.setCurrent(undefined);
    this.subscriptions.dispose();
    this.request.cancel();
    this.pick.dispose();
    action().catch((error: unknown) => showError(messageOf(error)));
  }
}
