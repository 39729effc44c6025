// `editor.action.showReferences` would sort the hits by file. The panel's own API keeps the ranking.

import * as vscode from "vscode";
import type { Hit } from "../server/protocol";
import { cursorOf, gistOf, locationOf, placeOf, titleOf, uriOf } from "./hits";

/** The part that we use of `references-view.d.ts`, in VS Code's built-in extension. */
interface SymbolTree {
  setInput(input: SymbolTreeInput): void;
}

interface SymbolTreeInput {
  contextValue: string;
  title: string;
  location: vscode.Location;
  resolve(): { provider: vscode.TreeDataProvider<Hit>; navigation: Navigation };
  with(): SymbolTreeInput;
}

interface Navigation {
  nearest(): Hit;
  next(from: Hit): Hit;
  previous(from: Hit): Hit;
  location(hit: Hit): vscode.Location;
}

export async function showInReferencesPanel(title: string, hits: Hit[]): Promise<void> {
  const [best] = hits;
  if (!best) return;
  const extension = vscode.extensions.getExtension<SymbolTree>("vscode.references-view");
  if (!extension) throw new Error("Enable the built-in Reference Search View extension first.");
  const step = (by: number) => (from: Hit) =>
    hits.at((hits.indexOf(from) + by) % hits.length) ?? from;
  const input: SymbolTreeInput = {
    contextValue: "findfn",
    title,
    location: locationOf(best),
    resolve: () => ({
      provider: {
        getChildren: (parent) => (parent ? [] : hits),
        getParent: () => undefined,
        getTreeItem: treeItemOf,
      },
      navigation: { nearest: () => best, next: step(1), previous: step(-1), location: locationOf },
    }),
    with: () => input,
  };
  // Without an editor to start from, the panel's F4 does nothing.
  await vscode.window.showTextDocument(uriOf(best), { selection: cursorOf(best), preview: true });
  (await extension.activate()).setInput(input);
}

function treeItemOf(hit: Hit): vscode.TreeItem {
  const item = new vscode.TreeItem(titleOf(hit));
  item.description = placeOf(hit);
  item.tooltip = `${placeOf(hit)}\n${gistOf(hit)}`;
  item.iconPath = new vscode.ThemeIcon("symbol-method");
  item.command = {
    title: "Open",
    command: "vscode.open",
    arguments: [uriOf(hit), { selection: cursorOf(hit) }],
  };
  return item;
}
