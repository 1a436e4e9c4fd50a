// Seeded calls over three related tables, against SQLite's answers. SEED chooses other tables and calls.
import assert from "node:assert/strict";
import { DatabaseSync } from "node:sqlite";
import { after, before, test } from "node:test";
import { MODERN, callOverMcp, connect } from "../support/mcp.js";
import { seeded } from "../support/random.js";
import { build, scratch } from "../support/site.js";

const CALLS = 800;
const PAGE_SIZE = 12;
const { below, pick, chance, several } = seeded(Number(process.env.SEED ?? 1));

const ROOMS = ["Attic", "barn", "Cellar", "Dock"];
const TOPICS = ["boats", "clocks", "knots", "maps", "tides"];
const WORDS = ["amber", "Birch", "cedar", "Dune", "ember", "fjord", "grove", "heath"];
const distinct = (values) => [...new Set(values)];
const instant = () =>
  `2026-03-0${1 + below(4)}T${10 + below(14)}:${pick(["00", "30"])}${pick(["Z", "+02:00", "-05:00"])}`;

const DAYS = ["Mon", "Tue", "Wed"];
const clock = () => `${String(below(24)).padStart(2, "0")}:30`;
const people = Array.from({ length: 40 }, (_, id) => ({
  id,
  // With two digits, SQLite sorts them by size too.
  name: `${pick(WORDS)} ${10 + id}`,
  listed: chance(85),
}));
const talks = Array.from({ length: 90 }, (_, number) => ({
  id: `t${number}`,
  title: several(1, 3, () => pick(WORDS)).join(" "),
  minutes: chance(85) ? 5 * (1 + below(24)) : null,
  slides: pick(["deck.pdf", "", null]),
  topics: distinct(several(0, 3, () => pick(TOPICS))),
  fee: chance(80) ? below(5000) / 100 : null,
  tutorials: several(0, 3, () => ({
    day: pick(DAYS),
    from: clock(),
    to: `${13 + below(11)}:00`,
    seats: below(9),
  })),
  speaker_ids: distinct(several(0, 3, () => below(people.length))),
}));
const slots = Array.from({ length: 300 }, (_, id) => ({
  id,
  start: instant(),
  end: chance(80) ? `2026-03-0${6 + below(2)}T${pick(["00:00", "12:30"])}Z` : null,
  room: pick(ROOMS),
  status: chance(90) ? "on" : "off",
  talk_id: chance(90) ? pick(talks).id : null,
}));

const TOOL = {
  name: "find_slots",
  description: "Find slots of the generated schedule.",
  from: "data/slots",
  join: {
    talk: { from: "data/talks", by: "talk_id" },
    speakers: { from: "data/people", by: "talk.speaker_ids", where: { listed: true } },
  },
  where: { status: "on" },
  fields: [
    ...["id", "start", "room", { title: "talk.title" }, { minutes: "talk.minutes" }],
    ...[{ slides: "talk.slides" }, { topics: "talk.topics" }, { names: "speakers.name" }],
    ...[
      "end",
      { fee: "talk.fee" },
      { tutorials: "talk.tutorials" },
      { seats: "talk.tutorials.seats" },
    ],
  ],
  show: ["id", "title", "names"],
  filters: {
    room: {},
    rooms: { field: "room", many: "any" },
    topics: { many: "all" },
    not_on: { field: "topics", op: "excludes", many: "any" },
    speaker: { field: "names" },
    title: { op: "contains" },
    after: { field: "start", op: "gte" },
    before: { field: "start", op: "lte" },
    longest: { field: "minutes", op: "lte" },
    least_topics: { field: "topics.length", op: "gte" },
    has_slides: { field: "slides", op: "exists" },
    at: { field: ["start", "end"], op: "during" },
    on: { field: ["start", "end"], op: "during" },
    taught: { field: ["tutorials.from", "tutorials.to"], op: "during", days: "tutorials.day" },
    day: { field: "tutorials.day" },
    least_seats: { field: "seats", op: "gte" },
  },
  sorts: ["start", "title", "minutes", "room"],
  count_by: ["room", "topics", "names", "minutes", "start.day"],
  stats: ["minutes", "fee"],
  page_size: PAGE_SIZE,
};

const hasTopic = "EXISTS (SELECT 1 FROM json_each(s.topics) own WHERE own.value = given.value)";
const lastSecond = "coalesce(unixepoch(end), unixepoch(start, 'start of day', '+1 day')) - 1";
/** For each filter: a maker of a value, and the condition on a slot `s`. A list is bound as JSON. */
const FILTERS = {
  room: [() => pick(ROOMS), "room = ?"],
  rooms: [() => several(1, 3, () => pick(ROOMS)), "room IN (SELECT value FROM json_each(?))"],
  topics: [
    () => several(1, 2, () => pick(TOPICS)),
    `NOT EXISTS (SELECT 1 FROM json_each(?) given WHERE NOT ${hasTopic})`,
  ],
  not_on: [
    () => several(1, 2, () => pick(TOPICS)),
    `NOT EXISTS (SELECT 1 FROM json_each(?) given WHERE ${hasTopic})`,
  ],
  speaker: [() => pick(people).name, "? IN (SELECT value FROM json_each(names))"],
  title: [() => pick(WORDS).slice(1, 4), "title LIKE '%' || ? || '%'"],
  after: [instant, "unixepoch(start) >= unixepoch(?)"],
  before: [instant, "unixepoch(start) <= unixepoch(?)"],
  longest: [() => below(130), "minutes <= ?"],
  least_topics: [() => below(4), "json_array_length(topics) >= ?"],
  has_slides: [() => chance(50), "(coalesce(slides, '') <> '') = ?"],
  at: [
    () => pick([instant(), "2026-03-06T12:30Z", "2026-03-06T12:29Z"]),
    `unixepoch(?) BETWEEN unixepoch(start) AND ${lastSecond}`,
  ],
  on: [
    () => `2026-03-0${1 + below(7)}`,
    `? BETWEEN date(start) AND date(${lastSecond}, 'unixepoch')`,
  ],
};
/** These must hold for one tutorial `t` of the slot. */
const TUTORIAL_FILTERS = {
  taught: [
    () => `${pick(DAYS)} ${clock()}`,
    `EXISTS (SELECT 1 FROM (SELECT substr(value, 1, 3) AS d, substr(value, 5) AS c FROM json_each(json_array(?)))
      WHERE (d = t.day AND c >= t.since AND (c < t.until OR t.until < t.since))
        OR (instr('MonTueWed', t.day || d) AND t.until < t.since AND c < t.until))`,
  ],
  day: [() => pick(DAYS), "t.day = ?"],
  least_seats: [() => below(9), "t.seats >= ?"],
};
const FIELDS = ["id", "room", "fee", "minutes"];
const SORTS = {
  start: "unixepoch(start)",
  title: "lower(title)",
  minutes: "minutes",
  room: "lower(room)",
};
/** Each as a JSON list of a slot's values. */
const COUNTS = {
  room: "json_array(room)",
  topics: "topics",
  names: "names",
  minutes: "json_array(minutes)",
  "start.day": "json_array(date(start))",
};

const bound = (value) => {
  if (Array.isArray(value)) return JSON.stringify(value);
  return typeof value === "boolean" ? Number(value) : value;
};

const withoutNulls = (row) =>
  Object.fromEntries(Object.entries(row).filter(([, value]) => value !== null));
/** SQLite's means differ in their last digits. */
const rounded = (answer) =>
  JSON.parse(
    JSON.stringify(answer, (key, value) => (key === "mean" ? +value.toPrecision(11) : value)),
  );

function database() {
  const db = new DatabaseSync(":memory:");
  for (const [name, rows] of Object.entries({ people, talks, slots })) {
    const columns = Object.keys(rows[0]);
    db.exec(`CREATE TABLE ${name} (${columns})`);
    const insert = db.prepare(`INSERT INTO ${name} VALUES (${columns.map(() => "?")})`);
    for (const row of rows) insert.run(...Object.values(row).map(bound));
  }
  db.exec(`CREATE TABLE s AS
    SELECT slots.id, start, room, title, minutes, slides, topics, end, fee, tutorials,
      (SELECT json_group_array(name ORDER BY speaker.key)
        FROM json_each(speaker_ids) speaker JOIN people ON people.id = speaker.value AND listed) AS names
    FROM slots LEFT JOIN talks ON talks.id = talk_id WHERE status = 'on'`);
  db.exec(`CREATE TABLE t AS
    SELECT s.id AS slot, value ->> 'day' AS day, value ->> 'from' AS since, value ->> 'to' AS until, value ->> 'seats' AS seats
    FROM s, json_each(tutorials)`);
  return db;
}

function makeCall() {
  const filters = Object.entries(FILTERS).filter(() => chance(12));
  if (chance(30)) filters.push(...Object.entries(TUTORIAL_FILTERS).filter(() => chance(70)));
  return {
    ...Object.fromEntries(filters.map(([name, [make]]) => [name, make()])),
    ...(chance(60) && { sort: pick(["", "-"]) + pick(Object.keys(SORTS)) }),
    ...(chance(40) && { limit: 1 + below(PAGE_SIZE) }),
    ...(chance(30) && { count_by: pick(Object.keys(COUNTS)) }),
    ...(chance(20) && { stats: pick(TOOL.stats) }),
    ...(chance(25) && { fields: distinct(several(1, 3, () => pick(FIELDS))) }),
    ...(chance(40) && { page: 1 + below(4) }),
  };
}

/** What the answer must have, according to SQLite. */
function expected(db, { sort, limit, count_by: counted, stats, fields, page = 1, ...filters }) {
  const conditions = (all) =>
    ["1", ...Object.keys(filters).flatMap((name) => all[name]?.[1] ?? [])].join(" AND ");
  let where = conditions(FILTERS);
  if (conditions(TUTORIAL_FILTERS) !== "1")
    where += ` AND EXISTS (SELECT 1 FROM t WHERE slot = s.id AND ${conditions(TUTORIAL_FILTERS)})`;
  const summed = `json_object('count', count(${stats}), 'sum', round(sum(${stats}), 2),
    'mean', avg(${stats}), 'min', min(${stats}), 'max', max(${stats})) AS stats`;
  const withStats = (row) => ({
    ...row,
    ...(stats && { stats: withoutNulls(JSON.parse(row.stats)) }),
  });
  const rows = (sql) => db.prepare(sql).all(...Object.values(filters).map(bound));
  const [{ total }] = rows(`SELECT count(*) AS total FROM s WHERE ${where}`);
  const paged = (sql, size) => {
    const found = rows(`${sql} LIMIT ${size + 1} OFFSET ${size * (page - 1)}`);
    return [found.slice(0, size), found.length > size ? page + 1 : undefined];
  };
  if (counted) {
    const sql = `SELECT one.value, count(*) AS count ${stats ? `, ${summed}` : ""} FROM s, json_each(${COUNTS[counted]}) one
      WHERE one.value NOT NULL AND ${where} GROUP BY 1 ORDER BY 2 DESC, one.value COLLATE NOCASE`;
    const [counts, next_page] = paged(sql, limit ?? slots.length);
    return { total, next_page, entries: counts.map(withStats) };
  }
  if (stats) {
    const [row] = rows(`SELECT ${summed} FROM s WHERE ${where}`);
    return { total, next_page: undefined, entries: [withStats(row)] };
  }
  const key = sort
    ? `${SORTS[sort.replace("-", "")]} ${sort[0] === "-" ? "DESC" : ""} NULLS LAST,`
    : "";
  const sql = `SELECT ${fields ?? "id, title, names"} FROM s WHERE ${where} ORDER BY ${key} id`;
  const [items, next_page] = paged(sql, limit ?? PAGE_SIZE);
  const item = ({ id, title, names }) => (title ? { id, title, names: JSON.parse(names) } : { id });
  return { total, next_page, entries: items.map(fields ? withoutNulls : item) };
}

let client;
before(async () => {
  const csv = [Object.keys(slots[0]), ...slots.map(Object.values)].join("\n");
  const root = scratch({
    "toolpress.yaml": "base_url: https://example.org/\ntimezone: UTC\n",
    "data/agent_tools.json": JSON.stringify([TOOL]),
    "data/people.json": JSON.stringify(people),
    "data/talks.json": JSON.stringify(talks),
    "data/slots.csv": csv,
  });
  client = await connect(MODERN, { stdio: await build(root, "--strict") });
});
after(() => client.close());

test(`${CALLS} calls give SQLite's rows, counts, stats and pages`, async () => {
  const db = database();
  let filled = 0;
  for (const input of Array.from({ length: CALLS }, makeCall)) {
    const { total, next_page, items, counts, stats } = await callOverMcp(client, TOOL.name, input);
    const entries = items ?? counts ?? [{ stats }];
    assert.deepEqual(
      rounded({ total, next_page, entries }),
      rounded(expected(db, input)),
      JSON.stringify(input),
    );
    if (entries.length) filled++;
  }
  assert.ok(filled >= 500, `${filled} answers have entries`);
});
