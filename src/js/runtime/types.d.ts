// The shapes of the files under agent/tools/. src/runtime/spec/ documents their fields.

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
  type: "text" | "date" | "instant" | "time" | "duration" | "weekday";
  many?: "any" | "all";
  list?: number;
  field?: string;
  day_order?: "dmy" | "mdy";
  spellings?: Record<string, Scalar>;
}

/** A value in a filter's file. An instant is its day, its time on the site's clocks, and in UTC. */
export type Comparable = Scalar | [string, number, number];

/** A filter's file: each distinct value, with the gaps between its records. */
export type Column = [Comparable | null, string][];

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
  fills?: boolean;
  budget: number;
  largest: number;
  excerpt: number;
  longer: number;
  section: number;
  shards: number;
  chunk: number;
  filled?: boolean;
  filters: Filter[];
  sorts?: string[];
  counts?: string[];
  stats?: { field: string; type: string; scale: number }[];
  fields?: string[];
  show?: string[];
  lists?: { within?: number; total: number }[];
  words: number;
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
  only_page?: string;
  list?: List;
  keys?: Keys;
  sections?: SectionFiles;
}

export interface SectionFiles {
  stamp: string;
  count: number;
  budget: number;
}

/** Its fragment, and for each of its parts the lines of the page's: a part, a start and an end. */
export type PageSection = [string, number[][][]];

/** The answer that a key has found. */
export interface PageParts {
  get: Get;
  spec: Spec;
  keyRoot: string;
  firstPart: Answer;
}

// The files of a search. src/search/format.rs documents them.

export interface Vocabulary {
  starts: string[];
  moved: [form: string, shard: number][];
  common: string[];
  little?: string[];
  synonyms?: Synonym[][];
  prefixes: string[];
  endings: [string, string][];
}

export type Synonym = [written: string, stem: string, form: string][];
export type WordForm = [text: string, weight: number, postings: string, accented?: string];
export type Family = [stem: string, weight: number, forms: WordForm[]];
export type Shard = [families: Family[], elsewhere: [form: string, stem: string][]];
export type HitSection = [start: number, end: number, title: string, fragment: string];
export type StoredRecord = [item: Answer, passages: string, sections?: HitSection[]];

/** Terms are named by their position in `terms`. */
export interface Plan {
  terms: string[];
  words: QueryWord[];
  phrases: Phrase[];
  isMostlyUnquoted: boolean;
}

export interface QueryWord {
  text: string;
  /** `plain`, `quoted`, `little` or `added`. */
  role: string;
  count: number;
  replaced?: string[];
  whole: number[];
  loose: number[];
}

export interface Phrase {
  text: string;
  terms: { term: number; offset: number }[];
}

export interface TermLoader {
  load: Load;
  vocabulary: Vocabulary;
  /** By name, the files that the limit has let through. */
  files: Map<string, any>;
}

/** What the index has for one term. */
export interface Lookup {
  matches: Match[];
  isIgnored: boolean;
  isGuessed?: boolean;
  /** The accents that were typed, if a record has them. */
  accented?: string;
}

export interface Match {
  family: Family;
  /** The one that counts as exact. */
  form: string;
  /** Those of each form of the family. */
  positions?: string[];
}

/** One of a record's, and how well it shows a query. */
export interface Paragraph {
  number: number;
  lines: string[];
  bestLine: number;
  /** These two are scores by term. */
  inBestLine: number[];
  inAnyLine: number[];
  score: number;
}

export interface Unsure {
  word: string;
  /** Whether records have it, so that it can only be the start of others. */
  isKnown: boolean;
}

export interface Guess {
  stem: string;
  form: string;
  written: string;
}

/** A word that no record has, and what stands in for it. */
export interface Guessed {
  word: string;
  /** From the files of words that it was compared with. */
  lines: string[];
  written: string[];
  matches: Match[];
}

export interface Unmatched {
  argument: string;
  value: Scalar;
  near: string[];
  used?: string;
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
  terms: Lookup[] | undefined;
  /** How many files the query has loaded. */
  termFiles: number;
  /** Best first. */
  hits: number[];
  unmatched: Unmatched[];
  skipped: number;
}

/** One thing that a call asks of each record, or of each item of a list. */
export interface Demand {
  list: number | undefined;
  field: string | undefined;
  fits: Uint8Array;
}

/** A page ends at `pageSize`, or before the entry that would pass its room or need a file too many. */
export interface Paging {
  pageSize: number;
  room: number;
  fileOf: (entry: number) => number;
  mostFiles: number;
}

export interface StatsFile {
  /** By record, whether it has a word for a value. */
  hasWord: Uint8Array;
  over: (records: number[]) => Answer;
}
