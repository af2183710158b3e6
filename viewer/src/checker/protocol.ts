// What the page asks of the engine, and what web/session.cpp and web/describe.cpp answer. Lengths are metres.

export interface ModelFacts {
  format: string;
  project: string;
  exported: string;
  elements: number;
  /** Of a mesh file, in its own unit. */
  size: number[];
  disciplines: { name: string; elements: number }[];
  unchecked: { name: string; type: string; id: string; reason: string }[];
  warnings: string[];
}

export interface RuleFacts {
  rules: { name: string; a: string; b: string; mode: string; tolerance: number; clearance: number }[];
  models: { name: string; unit?: number; discipline?: string }[];
  /** Whether the text `like` says the same. */
  same: boolean;
}

export interface ReportFacts {
  project: string;
  date: string;
  runs: number;
  clashes: number;
  decisions: number;
}

export interface ReplyFacts {
  topics: number;
  comments: number;
}

export interface CheckRequest {
  models: string[];
  rules: string;
  previous?: string;
  replies: string[];
  /** The open report, whose decisions the new one takes over if it is about the same project. */
  replaces?: string;
}

export interface WriteRequest {
  /** Its extension picks the format. */
  file: string;
  of: "clashes" | "openings";
  stage: string;
  decisions?: string[];
  only?: string[];
  whole?: boolean;
  bcf?: string;
}

/** Each task's request and answer. */
export interface Tasks {
  model: [{ file: string }, ModelFacts];
  rules: [{ file: string; like?: string }, RuleFacts];
  report: [{ file: string }, ReportFacts];
  reply: [{ file: string }, ReplyFacts];
  check: [CheckRequest, { notes: string[]; continues: boolean }];
  merge: [{ files: string[] }, { notes: string[] }];
  openings: [{ margin: string }, { openings: number }];
  write: [WriteRequest, object];
}

/** By name. */
export type Files = Map<string, Blob>;

export interface Question {
  module: WebAssembly.Module;
  request: { task: keyof Tasks; file?: string };
  files: Files;
}

export interface Progress {
  stage: string;
  share: number;
}

/** After a `breakdown` the engine is of no more use. */
export type Answer = { value: unknown; written?: Blob } | { error: string } | { breakdown: string; memory: boolean };
