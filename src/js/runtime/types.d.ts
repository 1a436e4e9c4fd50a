// The shapes of the files under agent/tools/. src/runtime/spec.rs documents their fields.

export type Scalar = string | number | boolean;
export type Answer = Record<string, any>;
export type Arguments = Record<string, Scalar | Scalar[]>;
export type Get = (path: string, immutable: boolean) => Promise<Response>;
/** Loads a file of the index, once. */
export type Load = (name: string) => Promise<any>;

export interface Property {
  type: string;
  items?: Property;
  enum?: string[];
  minimum?: number;
  maximum?: number;
  maxLength?: number;
}

export interface InputSchema {
  properties: Record<string, Property>;
  required?: string[];
}

export interface Keys {
  name: string;
  stamp: string;
  blocks: string[];
  nested: boolean;
  base_url?: string;
}

export interface Filter {
  name: string;
  op: string;
  dates: boolean;
  type?: "instant" | "time";
  many?: "any" | "all";
}

/** A value in a filter's file. An instant is its day, its time on the site's clocks, and in UTC. */
export type Comparable = Scalar | [string, number, number];

/** A filter's file: each distinct value, with the gaps between its records. */
export type Column = [Comparable, string][];

/** What one argument must be. */
export interface ArgumentRule {
  /** Of one value. */
  property: Property;
  takesList: boolean;
  /** For `now` and `today`. */
  zone: string | undefined;
  /** An unknown key is the lookup's to report, so a key isn't held to its enum. */
  isKey: boolean;
  filter: Filter | undefined;
}

export interface Index {
  stamp: string;
  page_size: number;
  budget: number;
  largest: number;
  excerpt: number;
  shards: number;
  chunk: number;
  filled?: boolean;
  filters: Filter[];
  sorts?: string[];
  counts?: string[];
  words?: number;
  href?: number;
  zone?: string;
}

export interface List {
  pages: number;
  total: number;
  index?: Index;
}

export interface Spec {
  format: number;
  input: InputSchema;
  added?: Record<string, Property>;
  only_page?: string;
  list?: List;
  keys?: Keys;
}

/** A term that scored, for choosing excerpts. */
export interface Match {
  term: string;
  stem: string;
  weight: number;
}

export interface Unmatched {
  argument: string;
  value: Scalar;
  near: string[];
  note?: string;
}

/** A call, and the records that its query and filters leave. */
export interface Query {
  load: Load;
  index: Index;
  total: number;
  applied: Arguments;
  page: number;
  /** Undefined without a `query`. */
  matches: Match[] | undefined;
  /** Best first. */
  hits: number[];
  unmatched: Unmatched[];
}
