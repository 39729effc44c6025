import type * as lsp from "vscode-languageclient";

export type Kind = "method" | "type" | "value" | "block";

/** In the order of the picker's button. */
export const SCOPES = ["workspace", "libraries", "all"] as const;
export type Scope = (typeof SCOPES)[number];

export interface ExcerptLine {
  /** Zero-based. In a notebook, it counts within the cell. */
  line: number;
  text: string;
  /** Where the query's words start and end in `text`. */
  marks: [number, number][];
}

export interface Hit extends lsp.Location {
  kind: Kind;
  selectionRange: lsp.Range;
  name: string;
  /** The container and the name, joined for display. */
  title: string;
  signature: string;
  summary: string;
  /** The zero-based line that matches the query best, if one stands out. */
  matchLine?: number;
  /** In a notebook, the zero-based cell, and the name's line within it. */
  cell?: number;
  cellLine?: number;
  /** On every hit of an answer in which even the best is unlikely. */
  noCloseMatch?: boolean;
  /** Its best lines, with secrets masked, if `excerptLines` asked for them. */
  excerpt?: ExcerptLine[];
  /** For a hit in a dependency. The version may be empty. */
  library?: { name: string; version: string };
  libraryPath?: string;
}

export interface LibraryStatus {
  count: number;
  pending: number;
  units: number;
  /** The name and version of the one being indexed, or empty. */
  current: string;
  /** The reason, by library. */
  skipped: Record<string, string>;
}

export interface Status {
  state: "indexing" | "ready" | "error";
  /** The error, or why a ready index is empty. */
  message?: string;
  /** The setting that causes the error, if one does. */
  setting?: string;
  files: number;
  filesPending: number;
  units: number;
  methods: number;
  /** How many files were skipped, by reason. */
  skipped: Record<string, number>;
  /** Once a search has asked for them. */
  libraries?: LibraryStatus;
  /** What `state` would be without the libraries. */
  workspaceState?: Status["state"];
}

interface ListParams {
  limit: number;
  scope?: Scope;
  excerptLines?: number;
}

export interface SearchParams extends ListParams {
  query: string;
  verbatim?: boolean;
  path?: string;
}

export type SimilarParams = ListParams & lsp.TextDocumentPositionParams;

/** Undefined unless indexing has ended with nothing to search. */
export function whyEmpty({ state, units, message }: Status): string | undefined {
  return state === "ready" && units === 0 ? message : undefined;
}

export function percentDone({ files, filesPending }: Status): number {
  return Math.floor((100 * files) / Math.max(1, files + filesPending));
}
