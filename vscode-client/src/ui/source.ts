import type * as vscode from "vscode";
import type { Hit } from "../server/protocol";

/** A kind of search, which the picker and the references panel can run again and again. */
export interface Source {
  title: string;
  placeholder: string;
  /** The text to start from. Without one, typing filters the hits and asks for no new ones. */
  query?: string;
  /** The code that `find` starts from. The references panel moves it along with edits. */
  origin?: vscode.Location;
  find(text: string, token: vscode.CancellationToken): Promise<Hit[]>;
}
