import { randomUUID } from "node:crypto";
import { setTimeout as delay } from "node:timers/promises";
import * as vscode from "vscode";
import type { ExcerptLine, Hit } from "../server/protocol";
import type { Server } from "../server/server";
import { isSame, isWithin, positionAfter, rangeAfter, uriAfter } from "./moves";
import { conditionFor, onDidChangeFor } from "./scope";
import { find, type Search } from "./search";
import { documentOf, lineStart, targetOf, type Target } from "./target";

// Long enough for the server's own watcher to hear of a change on disk.
const SETTLE_MS = 600;

export interface SnippetLine extends Omit<ExcerptLine, "line"> {
  start: vscode.Position;
}

export interface Entry extends Target {
  id: string;
  hit: Hit;
  snippet: SnippetLine[];
  /** A doubtful entry's place cannot be worked out here. The server finds it, or it is gone. */
  state: "known" | "doubtful" | "gone";
}

const hasFile = (a: Entry, b: Entry) => isSame(a.file, b.file);
const hasTitle = (a: Entry, b: Entry) => a.hit.title === b.hit.title;
const hasHead = (a: Entry, b: Entry) => hasTitle(a, b) && a.hit.signature === b.hit.signature;
const hasPlace = (a: Entry, b: Entry) =>
  isSame(documentOf(a), documentOf(b)) && a.name.start.line === b.name.start.line;

/** Signs that two entries are the same code, surest first. It may have been moved or renamed. */
const LIKENESSES: ((a: Entry, b: Entry) => boolean)[] = [
  (a, b) => hasFile(a, b) && hasHead(a, b),
  (a, b) => hasFile(a, b) && hasTitle(a, b),
  hasHead,
  (a, b) => hasPlace(a, b) && a.hit.kind === b.hit.kind,
];

export async function entriesOf(hits: Hit[]): Promise<Entry[]> {
  const results = await Promise.allSettled(
    hits.map(async (hit): Promise<Entry> => {
      const target = await targetOf(hit);
      const shift = target.name.start.line - (hit.cellLine ?? hit.selectionRange.start.line);
      const snippet = (hit.excerpt ?? []).map(({ line, text, marks }) => {
        return { text, marks, start: lineStart(line + shift).translate(0, text.search(/\S|$/)) };
      });
      return { ...target, id: randomUUID(), hit, snippet, state: "known" };
    }),
  );
  // A notebook that will not open costs only its own rows.
  return results.flatMap((result) => (result.status === "fulfilled" ? [result.value] : []));
}

/** Hits that keep their order, while their places follow edits, renames and changes on disk. */
export class Listing {
  private readonly changes = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changes.event;
  private readonly subscriptions: vscode.Disposable;
  private request = new vscode.CancellationTokenSource();

  constructor(
    private readonly all: Entry[],
    private readonly server: Server,
    private readonly search: Search,
    private readonly excerptLines?: number,
  ) {
    const { workspace } = vscode;
    const disk = workspace.createFileSystemWatcher("**/*");
    this.subscriptions = vscode.Disposable.from(
      disk,
      disk.onDidCreate((uri) => this.followDisk(uri)),
      disk.onDidChange((uri) => this.followDisk(uri)),
      disk.onDidDelete((uri) => this.doubt(({ file }) => isWithin(file, uri))),
      workspace.onDidChangeTextDocument((event) => this.followEdit(event)),
      workspace.onDidRenameFiles((event) => this.followRename(event)),
      workspace.onDidCloseTextDocument(({ uri, isUntitled }) =>
        this.doubt(({ file }) => isUntitled && isSame(file, uri)),
      ),
      // Cells get new addresses when an edited notebook is opened again.
      workspace.onDidCloseNotebookDocument(({ uri, version }) =>
        this.doubt(({ file }) => version > 0 && isSame(file, uri)),
      ),
      workspace.onDidChangeNotebookDocument(({ contentChanges }) => {
        const removed = contentChanges.flatMap((change) => change.removedCells);
        if (contentChanges.length) this.changes.fire();
        this.doubt(({ cell }) => cell !== undefined && removed.includes(cell));
      }),
      onDidChangeFor(
        server,
        () => search,
        () => void this.findDoubtful(),
      ),
    );
  }

  get entries(): Entry[] {
    return this.all.filter(({ state }) => state !== "gone");
  }

  private get origin(): vscode.Location | undefined {
    return "origin" in this.search ? this.search.origin : undefined;
  }

  dispose(): void {
    this.subscriptions.dispose();
    this.request.cancel();
  }

  private followEdit({ document, contentChanges }: vscode.TextDocumentChangeEvent): void {
    const { origin } = this;
    const edited = this.all.filter((entry) => isSame(documentOf(entry), document.uri));
    for (const change of contentChanges) {
      if (origin && isSame(origin.uri, document.uri)) {
        origin.range = rangeAfter(change, origin.range);
      }
      for (const entry of edited) {
        const isHit = change.range.intersection(entry.name) ?? change.range.contains(entry.cursor);
        const { start, end } = change.range;
        const isShown = entry.snippet.some(
          ({ start: { line } }) => start.line <= line && line <= end.line,
        );
        // Any edit may be the undo that brings an entry back.
        if (isHit || isShown || entry.state === "gone") entry.state = "doubtful";
        entry.name = rangeAfter(change, entry.name);
        entry.cursor = positionAfter(change, entry.cursor);
        for (const line of entry.snippet) line.start = positionAfter(change, line.start);
      }
    }
    if (!edited.length) return;
    this.changes.fire();
    void this.findDoubtful();
  }

  private followRename(event: vscode.FileRenameEvent): void {
    const { origin } = this;
    if (origin) origin.uri = uriAfter(event, origin.uri);
    for (const entry of this.all) entry.file = uriAfter(event, entry.file);
    this.changes.fire();
    this.doubt(({ cell, file }) => cell !== undefined && !isSame(cell.notebook.uri, file));
  }

  private followDisk(uri: vscode.Uri): void {
    // An open document is loaded again, which comes as an edit.
    const isOpen = () => vscode.workspace.textDocuments.some((open) => isSame(open.uri, uri));
    this.doubt(({ file, cell, state }) => {
      return (
        isWithin(file, uri) && (state === "gone" || (isSame(file, uri) && (!!cell || !isOpen())))
      );
    });
  }

  private doubt(isAffected: (entry: Entry) => boolean): void {
    const affected = this.all.filter(isAffected);
    for (const entry of affected) entry.state = "doubtful";
    if (affected.length) void this.findDoubtful();
  }

  private async findDoubtful(): Promise<void> {
    this.request.cancel();
    const doubtful = this.all.filter(({ state }) => state === "doubtful");
    const { state } = conditionFor(this.server.condition, this.search);
    if (!doubtful.length || state !== "ready") return;
    this.request = new vscode.CancellationTokenSource();
    const { token } = this.request;
    await delay(SETTLE_MS);
    const found = await this.searchAgain(token);
    if (token.isCancellationRequested) return;

    const known = this.all.filter(({ state }) => state === "known");
    const free = found.filter((a) => !known.some((b) => hasPlace(a, b) && hasTitle(a, b)));
    for (const entry of doubtful) entry.state = "gone";
    for (const isLike of LIKENESSES) {
      for (const entry of doubtful.filter(({ state }) => state === "gone")) {
        const index = free.findIndex((other) => isLike(entry, other));
        if (index >= 0) Object.assign(entry, ...free.splice(index, 1), { id: entry.id });
      }
    }
    this.changes.fire();
  }

  private async searchAgain(token: vscode.CancellationToken): Promise<Entry[]> {
    try {
      if (token.isCancellationRequested) return [];
      return await entriesOf(await find(this.server, this.search, token, this.excerptLines));
    } catch {
      // No row is better than one at a wrong place. Refresh says what failed.
      return [];
    }
  }
}
