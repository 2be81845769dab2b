// The messages between the page and the library. wasm/requests.rs and wasm/host.rs have the other side.

export interface Puzzle {
  name: string;
  settings: { memory: string; goal?: string };
}

/** See `Square` in the library. */
export interface Square {
  x: number;
  y: number;
  label: string;
  fill: string | null;
  marked: boolean;
  cell: number | null;
  piece: string | null;
  moves: string | null;
}

/** A state, and the move that led to it. */
export interface Frame {
  move: string;
  /** The moves up to here, of which rotations cost nothing. */
  length: number;
  state: string;
  solved: boolean;
  squares: Square[];
}

export interface Offer {
  spec: string;
  about: string;
  size: string | null;
  /** Whether its tables take only a moment to build, and whether the memory allows them. */
  small: boolean;
  fits: boolean;
}

export interface Description {
  name: string;
  moves: string[];
  methods: string[];
  heuristics: Offer[];
}

export interface Stage {
  name: string;
  goal: string;
  steps: string[];
  /** How many of the solution's moves are its own, rotations included. */
  words: number;
}

/** Some of the command line's JSON fields. */
export interface Answer {
  solution: string | null;
  length: number | null;
  optimal: boolean | null;
  lower_bound: number | null;
  heuristic: string | null;
  generated: number | null;
  seconds: number | null;
  error: string | null;
}

/** Each request's name, its arguments and its reply. */
export interface Requests {
  describe: [Record<string, never>, Description];
  scramble: [{ seed: number; depth?: number }, { state: string }];
  play: [
    { text: string | null; moves: string },
    { frames: [Frame, ...Frame[]]; unsolvable: string | null; notes: string[] },
  ];
  solve: [
    { state: string; options: { method: string; heuristic?: string } },
    { answer: Answer; stages: Stage[] },
  ];
  estimate: [{ states: string[]; spec?: string }, { values: (number | null)[]; spec: string }];
  measure: [{ spec: string }, Offer];
  generate: [
    { spec: string },
    {
      entries: number;
      used_entries: number | null;
      counts: number[] | null;
      build_seconds: number | null;
    }[],
  ];
  compare: [
    {
      heuristics: string[];
      methods: string[];
      random?: number;
      depth?: number;
      seed: number;
      limits: { timeout?: number };
    },
    { table: string[][]; plots: [string, string][]; csv: string },
  ];
}

export interface TableDescription {
  key: string;
  puzzle: string;
  pattern: string;
  /** What the user built it for. A pattern is named in its standard orientation, which may differ. */
  spec?: string;
  size: string;
}

/** What the library tells of a request while it runs. */
export type News =
  | { kind: "progress"; doing: string | null; fraction: number | null }
  | { kind: "level"; distance: number; count: number }
  | { kind: "bounds"; lower: number; upper: number; moves: string };

export type ToWorker =
  { module: WebAssembly.Module } | { puzzle: Puzzle; request: object } | { table: Uint8Array };

/** A worker ends each request or table with one `reply`, `refusal` or `crash`. */
export type FromWorker =
  | News
  | { kind: "table"; description: TableDescription; bytes: Uint8Array }
  | { kind: "reply"; reply: unknown }
  | { kind: "refusal" | "crash"; message: string };
