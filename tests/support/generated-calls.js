// Seeded calls to the tools of a generated site: right ones, the slips that models make, and nonsense.
import {
  CATEGORIES,
  COUNTS,
  DEPOTS,
  FIELDS,
  SORTS,
  STATS,
  SYNONYMS,
  TAGS,
  WEEKDAYS,
} from "./generated-site.js";
import { clock, date, instant, lap, phrase, spelledDate, word } from "./generated-site.js";
import { seeded } from "./random.js";

const NONSENSE = [
  ...[null, true, false, 0, -1, 1.5, 1e21, 1e-7, 2 ** 53, [], ["garden"], [1, 2], {}, { gte: 1 }],
  ...[
    "",
    " ",
    "0",
    "-0",
    "+2",
    " 2 ",
    "2.0",
    "02",
    "1e2",
    "0x10",
    "１２",
    "1,5",
    "NaN",
    "Infinity",
    "TRUE",
    "yes",
    "null",
  ],
  ...[
    "2024",
    "2024-02-30",
    "2024-2-3",
    "2024-03-01T10:00:00Z",
    "..",
    "../../tools",
    "%2e%2e",
    "\u0000",
    "\ufeff2",
    "\u00852",
    "a\nb",
  ],
  ...[
    "2026-02-30T10:00",
    "2026-10-25T24:00",
    "2026-10-25\u008510:00",
    "2026-10-25T24:01",
    "2026-10-25 13:00 pm",
    "0:00 am",
    "9:60",
    "9 p.m.",
    "10時",
    "3:1",
    "2026/10/25 9.30am",
    "元年",
    "13/13/2026",
    "1:2:3",
    "59:59,5",
    "0000-01-01T00:00+23:59",
    "9999-12-31T24:00-12",
  ],
  ...[
    "now",
    " Today ",
    "a, b",
    "new and Sale",
    '["new", "C#"]',
    ",",
    "1;2",
    [[]],
    [null, "new"],
    [""],
  ],
  ...[Array(33).fill("new"), "a,".repeat(40)],
  ...["constructor", "__proto__", "🧸".repeat(150), "long ".repeat(400)],
];
const STRAY_NAMES = [
  "q",
  "Query",
  "limit",
  "sort",
  "count_by",
  "max_prize",
  "categry",
  "ID",
  "",
  "名前",
  "constructor",
  "__proto__",
  "7",
];

function respell(random, text) {
  const letters = [...text];
  return random.pick([
    text.toUpperCase(),
    text.toLowerCase(),
    text.normalize("NFD"),
    ` ${text} `,
    letters.toSpliced(random.below(letters.length), 1).join(""),
    letters.slice(random.below(letters.length)).join(""),
  ]);
}

/** Half typed, with a slip, or with another ending. */
function mistype(random, text) {
  const letters = [...text];
  const at = 1 + random.below(letters.length);
  const typed = random.pick([
    letters.slice(0, at),
    letters.toSpliced(at, 1),
    letters.toSpliced(at, 0, letters[at - 1]),
    letters.toSpliced(at, 2, letters[at + 1], letters[at]),
    [...letters, random.pick(["es", "ly", "ов"])],
  ]);
  return typed.join("");
}

/** Each tool's arguments, as the percentage of calls that have one and a maker of a right value. */
function argumentsOfTools(random, { products, pages }, siteUrl) {
  const { pick, below } = random;
  const page = [30, () => 1 + below(pick([3, 3, 150]))];
  const query = [
    75,
    () =>
      pick([
        phrase(random, 1, 1),
        phrase(random, 2, 4),
        phrase(random, 2, 30),
        pick(products).name,
        `${phrase(random, 0, 2)} ${pick(SYNONYMS.flat())}${pick(["", "s"])}`,
        `${phrase(random, 0, 2)} ${pick([word(random), "run", "ba", "こんぴゅーた"])}*`,
        `"${pick(products).name}" ${phrase(random, 0, 5)}`,
        `“${phrase(random, 1, 2)}” ${phrase(random, 0, 8)}`,
        random.several(1, 3, () => mistype(random, word(random))).join(" "),
      ]),
  ];
  const category = [25, () => pick(CATEGORIES)];
  const stock = [8, () => below(60) - 5];
  const price = [15, () => pick(products).price ?? 0];
  const orClock = (make) => () =>
    random.chance(30) ? pick(["now", "now", "now", "today", "tomorrow", "yesterday"]) : make();
  /** A list, or what a model writes for one. */
  const listOf = (make) => () => {
    const values = random.several(1, 3, make);
    return pick([values, values, values, values[0], values.join(", "), JSON.stringify(values)]);
  };
  const day = () => pick(["Sat", "monday,", "火", "Tue at", "tomorrow"]);
  const limit = [20, () => 1 + below(pick([11, 11, 60]))];
  const sort = (fields) => [25, () => pick(["", "-"]) + pick(fields)];
  const pageName = (id) =>
    pick([
      id,
      id,
      `/${id}/`,
      ...Array(3).fill(`${id}#${pick(["s", "S"])}${below(3)}`),
      new URL(`${id}/`, siteUrl).href,
      `${new URL(`${id}/`, siteUrl).pathname}#top`,
    ]);
  return {
    get_shop: {},
    get_motto: {},
    list_products: { page: [80, () => 1 + below(70)] },
    get_product: { id: [95, () => pick(products).id] },
    get_numbered: { number: [95, () => below(40)] },
    get_recipe: {
      page_id: [95, () => pick(pages.filter(({ section }) => section === "recipes")).id],
    },
    get_page: { id: [95, () => pageName(pick(pages).id)], part: [30, () => 1 + below(3)] },
    filter_products: {
      ...{ category: [50, category[1]], stock: [30, stock[1]], page, limit },
      depot: [30, () => pick(DEPOTS).name],
      count_by: [25, () => pick(["category", "depot"])],
      stats: [20, () => "stock"],
      fields: [30, listOf(() => pick(["id", "category", "stock", "depot"]))],
    },
    search_pages: {
      query,
      page,
      tag: [25, () => pick(TAGS)],
      lang: [15, () => pick(["en", "ja"])],
      after: [15, () => date(random)],
      before: [15, orClock(() => date(random))],
      sort: sort(["date"]),
      limit,
      count_by: [20, () => pick(["tags", "year", "section", "lang"])],
    },
    search_products: {
      ...{ query, page, category, stock, min_price: price, max_price: price },
      tag: [15, () => pick(TAGS)],
      list_price: [5, () => pick([pick(products).list_price, 10 * below(300)])],
      max_list_price: [10, () => below(3000)],
      sold: [5, () => pick([spelledDate(random), "tbd"])],
      sold_from: [10, orClock(() => spelledDate(random) + pick(["", "", " 9am", ", 午後3時半"]))],
      max_lap: [8, () => lap(random)],
      days: [8, orClock(() => pick([...WEEKDAYS, "Sat", "monday"]))],
      gift: [5, () => pick([true, "no", "Nein"])],
      boxed: [15, () => random.chance(50)],
      city: [8, () => random.several(1, 2, () => pick(products).maker.city).join(", ")],
      since: [12, () => date(random)],
      until: [12, orClock(() => pick(products).released)],
      restocked: [8, () => pick([instant(random), pick(products).restocked])],
      restocked_from: [12, orClock(() => instant(random))],
      restocked_to: [12, orClock(() => instant(random))],
      checked_from: [5, () => instant(random)],
      checked_to: [5, () => instant(random)],
      opens: [6, () => clock(random)],
      opens_by: [8, orClock(() => clock(random))],
      name_has: [10, () => word(random)],
      name_lacks: [10, () => word(random)],
      all_tags: [10, listOf(() => pick(TAGS))],
      any_category: [10, listOf(category[1])],
      any_stock: [6, listOf(stock[1])],
      any_city: [6, listOf(() => pick(products).maker.city)],
      any_day: [6, listOf(orClock(() => `2026-10-${23 + below(4)}`))],
      name_lacks_all: [10, listOf(() => word(random))],
      priced: [10, () => random.chance(80)],
      stocked: [10, orClock(() => pick([instant(random), "2026-10-28", "2026-11", "2027"]))],
      open: [
        12,
        orClock(() =>
          pick([instant(random), clock(random), day(), `${day()} ${clock(random)}`, "2026-03"]),
        ),
      ],
      open_days: [6, listOf(() => pick(["Sat", "火", "Sunday", "Noday"]))],
      least_staff: [10, () => below(4)],
      stats: [12, () => pick(STATS)],
      fields: [12, listOf(() => pick(FIELDS))],
      sort: sort(SORTS),
      limit,
      count_by: [20, () => pick(COUNTS)],
    },
  };
}

/** Gives `count` of `{ name, input }`. */
export function generatedCalls(seed, count, site, siteUrl) {
  const random = seeded(seed);
  const tools = argumentsOfTools(random, site, siteUrl);
  // The more arguments a tool has, the more often it is called.
  const names = Object.entries(tools).flatMap(([name, args]) =>
    Array(1 + Object.keys(args).length + (name === "get_page" ? 5 : 0)).fill(name),
  );

  const spoil = (value) => {
    if (random.chance(8)) return random.pick(NONSENSE);
    return random.chance(15) ? respell(random, String(value)) : value;
  };
  // Each of the many arguments also stands alone, unspoilt.
  const alone = Object.entries(tools.search_products).flatMap(([key, [, make]]) =>
    random.several(6, 6, () => ({ name: "search_products", input: { [key]: make() } })),
  );
  const mixed = Array.from({ length: count - alone.length }, () => {
    const name = random.pick(names);
    const all = Object.entries(tools[name]);
    // Many filters together find nothing, so some calls have only a few, and often the query.
    const given =
      all.length > 10 && random.chance(40)
        ? random.several(1, 3, () => random.pick(random.chance(30) ? all.slice(0, 1) : all))
        : all.filter(([, [percent]]) => random.chance(percent));
    const entries = given.map(([key, [, make]]) => [key, spoil(make())]);
    while (random.chance(7)) entries.push([random.pick(STRAY_NAMES), random.pick(NONSENSE)]);
    return { name, input: Object.fromEntries(entries) };
  });
  return [...alone, ...mixed];
}
