import type * as lsp from "vscode-languageclient";

export type Kind = "method" | "type" | "value" | "block";

export interface Hit extends lsp.Location {
  kind: Kind;
  selectionRange: lsp.Range;
  name: string;
  container: string;
  signature: string;
  summary: string;
  /** The zero-based line that matches the query best, if one stands out. */
  matchLine?: number;
  /** In a notebook, the zero-based cell, and the name's line within it. */
  cell?: number;
  cellLine?: number;
}

export interface Status {
  state: "indexing" | "ready" | "error";
  /** The error, or why a ready index is empty. */
  message?: string;
  files: number;
  filesPending: number;
  units: number;
  methods: number;
  /** How many files were skipped, by reason. */
  skipped: Record<string, number>;
}

export interface SearchParams {
  query: string;
  limit: number;
  path?: string;
}

export interface SimilarParams extends lsp.TextDocumentPositionParams {
  limit: number;
}

/** Undefined unless indexing has ended with nothing to search. */
export function whyEmpty({ state, units, message }: Status): string | undefined {
  return state === "ready" && units === 0 ? message : undefined;
}

export function percentDone({ files, filesPending }: Status): number {
  return Math.floor((100 * files) / Math.max(1, files + filesPending));
}
