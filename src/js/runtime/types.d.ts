// The shapes of the files under agent/tools/. src/runtime/spec.rs documents their fields.

export type Scalar = string | number | boolean;
export type Answer = Record<string, any>;
export type Arguments = Record<string, Scalar>;
export type Get = (path: string, immutable: boolean) => Promise<Response>;

export interface Property {
  type: string;
  enum?: string[];
  format?: string;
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

export interface Index {
  stamp: string;
  page_size: number;
  budget: number;
  largest: number;
  excerpt: number;
  shards: number;
  chunk: number;
  filters: { name: string; op: string; dates: boolean }[];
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
