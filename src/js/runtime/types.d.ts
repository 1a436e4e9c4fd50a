// The shapes of the files under agent/tools/. src/runtime/spec.rs documents their fields.

export type Scalar = string | number | boolean;
export type Answer = Record<string, any>;
export type Arguments = Record<string, Scalar>;
export type Get = (path: string, immutable: boolean) => Promise<Response>;

export interface Property {
  type: string;
  enum?: string[];

  minimum?: number;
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
}

/** A value in a filter's file. An instant is its day, its time on the site's clocks, and in UTC. */
export type Comparable = Scalar | [string, number, number];

/** What one argument must be. */
export interface ArgumentRule {
  property: Property;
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
}

export interface List {
  pages: number;
  total: number;
  index?: Index;
}

export interface Spec {
  format: number;
  input: InputSchema;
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
