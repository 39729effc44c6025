// `editor.action.showReferences` would sort the hits by file. The panel's own API keeps the ranking.

import * as vscode from "vscode";
import type { Hit } from "../server/protocol";
import type { Server } from "../server/server";
import { messageOf } from "../text";
import { entryItem } from "./entryItem";
import { entriesOf, Listing, type Entry } from "./listing";
import { hasNoCloseMatch, NO_CLOSE_MATCH } from "./notices";
import { captionOf, find, type Search } from "./search";
import { documentOf, openHit } from "./target";

/** The part that we use of `references-view.d.ts`, in VS Code's built-in extension. */
interface SymbolTree {
  setInput(input: SymbolTreeInput): void;
}

interface SymbolTreeInput {
  readonly contextValue: string;
  readonly title: string;
  /** The panel shows nothing, and Refresh does nothing, unless there is a word here. */
  readonly location: vscode.Location;
  /** Called at first, and at each Refresh. */
  resolve(): Promise<SymbolTreeModel>;
  with(): SymbolTreeInput;
}

interface SymbolTreeModel {
  provider: vscode.TreeDataProvider<Entry>;
  message: string | undefined;
  navigation: {
    nearest(): Entry | undefined;
    next(from: Entry): Entry;
    previous(from: Entry): Entry;
    location(entry: Entry): vscode.Location;
  };
  dispose(): void;
}

export async function showInReferencesPanel(
  server: Server,
  search: Search,
  hits: Hit[],
): Promise<void> {
  const extension = vscode.extensions.getExtension<SymbolTree>("vscode.references-view");
  if (!extension) throw new Error("Enable the built-in Reference Search View extension first.");
  const entries = await entriesOf(hits);
  const [best] = entries;
  if (!best) return;
  // Without an editor to start from, the panel's F4 does nothing.
  await openHit(best.hit, { preview: true });
  (await extension.activate()).setInput(new Input(server, search, best, entries));
}

class Input implements SymbolTreeInput {
  /** The panel does not dispose of a model that another overtakes. */
  private static shown: Listing | undefined;
  readonly contextValue = "findfn";
  readonly title: string;
  private listing: Listing | undefined;

  constructor(
    private readonly server: Server,
    private readonly search: Search,
    private best: Entry,
    private readonly first: Entry[],
  ) {
    this.title = captionOf(search);
  }

  get location(): vscode.Location {
    this.best = this.listing?.entries.find(({ state }) => state === "known") ?? this.best;
    return new vscode.Location(documentOf(this.best), this.best.name);
  }

  with(): this {
    return this;
  }

  async resolve(): Promise<SymbolTreeModel> {
    let entries = this.first;
    let message: string | undefined;
    if (this.listing) {
      try {
        const { token } = new vscode.CancellationTokenSource();
        entries = await entriesOf(await find(this.server, this.search, token));
        if (!entries.length) message = "No results";
      } catch (error) {
        [entries, message] = [[], messageOf(error)];
      }
    }
    if (hasNoCloseMatch(entries.map(({ hit }) => hit))) message = NO_CLOSE_MATCH;
    Input.shown?.dispose();
    Input.shown = this.listing = new Listing(entries, this.server, this.search);
    return modelOf(this.listing, message);
  }
}

function modelOf(listing: Listing, message: string | undefined): SymbolTreeModel {
  const step = (by: number) => (from: Entry) => {
    const { entries } = listing;
    return entries.at((entries.indexOf(from) + by) % entries.length) ?? from;
  };
  return {
    message,
    provider: {
      onDidChangeTreeData: listing.onDidChange,
      getChildren: (parent) => (parent ? [] : listing.entries),
      getParent: () => undefined,
      getTreeItem: entryItem,
    },
    navigation: {
      nearest: () => listing.entries[0],
      next: step(1),
      previous: step(-1),
      location: (entry) => new vscode.Location(documentOf(entry), entry.cursor),
    },
    dispose: () => listing.dispose(),
  };
}
