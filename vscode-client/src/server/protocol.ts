import type * as lsp from "vscode-languageclient";

export interface Hit extends lsp.Location {
  selectionRange: lsp.Range;
  name: string;
  container: string;
  signature: string;
  summary: string;
  /** In a long method, the zero-based line that matches the query best. */
  matchLine?: number;
}

export interface Status {
  state: "indexing" | "ready" | "error";
  message?: string;
  files: number;
  filesPending: number;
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

export function percentDone({ files, filesPending }: Status): number {
  return Math.floor((100 * files) / Math.max(1, files + filesPending));
}
