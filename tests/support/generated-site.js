// A seeded site with every kind of tool and filter, in several scripts, large enough for many index shards.
import { seeded } from "./random.js";
import { scratch } from "./site.js";

export const MAX_ANSWER_CHARS = 1500;
export const CATEGORIES = ["Kitchen", "garden", "Café", "文具", "toys 🧸"];
export const TAGS = ["new", "Sale", "été", "限定", "C++", "C#"];

export const SORTS = ["price", "name", "restocked", "opens", "tags.length", "list_price", "lap"];
export const COUNTS = [
  "category",
  "tags",
  "boxed",
  "stock",
  "maker.city",
  "released.month",
  "restocked.day",
  "days",
];
export const STATS = ["price", "list_price", "lap", "released", "hours.staff"];
export const FIELDS = ["id", "name", "price", "tags", "maker", "maker.city", "hours.to", "summary"];
export const DEPOTS = [
  { name: "North", holds: CATEGORIES.slice(0, 2) },
  { name: "Süd 倉庫", holds: CATEGORIES.slice(2) },
];

const VOCABULARY = [
  "the a of and is run runs running runner box boxes city cities studied studies studying make making quickly",
  "don't e-mail C++ node.js x86_64 3.14 2026 UTF-8 HTTPServer constructor __proto__ toString",
  "café CAFÉ cafe\u0301 naïve Straße STRASSE İstanbul ıslak œuvre Ångström señor Łódź ﬁne ǅungla",
  "ΟΔΟΣ οδός σοφός Москва ёлка שָׁלוֹם مَرْحَبًا नमस्ते ภาษาไทย",
  "Wi-Fi wifi applyVoucher Lübeck Häuser Haus welche der und und книга книгами المكتبات مكتبة ۱۴۰۳ 1403 กาแฟเย็น น้ำแข็ง má mà ma thé",
  "新幹線 新千歳空港 東京 京都 東京都庁 猫 𠮷野家 ラーメン ﾗｰﾒﾝ がっこう か\u3099っこう コンピューター 中文搜索 한국어 검색 서울특별시",
  "ＡＢＣ １２３ ① ㈱ ™ 𝐁𝐨𝐥𝐝 Rust入門 🧸 🎉party 👩‍👩‍👧 🇯🇵 ❤️",
].map((line) => line.split(" "));
export const SYNONYMS = [
  ["crate", "box", "carton"],
  ["big town", "City", "都会"],
  ["らーめん", "noodle soup"],
];
const SYLLABLES = "ba ko mi ten ru sal pe dor vi nu gra sho lex qua zim fy".split(" ");
const SEPARATORS = [
  " ",
  " ",
  " ",
  " ",
  " ",
  ", ",
  ". ",
  "、",
  "\u3000",
  "\u00a0",
  " — ",
  "/",
  ' "',
  "\\",
  "",
];

/** Real words repeat often; invented ones are rare, and fill the index. */
export function word(random) {
  if (random.chance(55)) return random.pick(random.pick(VOCABULARY));
  return (
    random.several(2, 3, () => random.pick(SYLLABLES)).join("") +
    random.pick(["", "", "s", "ing", "ed"])
  );
}

export const phrase = (random, least, most) =>
  random
    .several(least, most, (_, n) => (n > 0 ? random.pick(SEPARATORS) : "") + word(random))
    .join("");

export const date = (random) =>
  new Date(Date.UTC(2020, 0, 1 + random.below(2000))).toISOString().slice(0, 10);

const twoDigits = (number) => String(number).padStart(2, "0");

/** A time of day on the quarter hour, in the ways that people write one. */
export function clock(random) {
  const hours = random.below(24);
  const minutes = twoDigits(15 * random.below(4));
  return random.pick([
    `${hours}:${minutes}`,
    `${twoDigits(hours)}:${minutes}`,
    `${twoDigits(hours)}:${minutes}:00.0`,
    `${hours % 12 || 12}:${minutes} ${hours < 12 ? "AM" : "pm"}`,
  ]);
}

/** One like `5:30` is refused after a later start, since it may mean the afternoon. */
function closingTime(random) {
  const half = (_, time, hours) => `${time} ${hours === "12" ? "pm" : "am"}`;
  return clock(random).replace(/^((1[0-2]|[1-9]):\d\d)[\d:.]*$/, half);
}

/** Around the night on which Berlin's clocks go back, as a day alone or with a time. */
export function instant(random) {
  const day = `2026-10-${24 + random.below(3)}`;
  const offset = random.pick(["", "", "Z", " UTC", "+02:00", "+01", " -0800", "+05:30"]);
  return random.chance(10) ? day : day + random.pick(["T", " "]) + clock(random) + offset;
}

/** With its offset, in the one form that JavaScript's own `Date` is sure to read. */
function isoInstant(random) {
  const time = `${twoDigits(random.below(24))}:${twoDigits(random.below(60))}:00`;
  return `2026-10-${24 + random.below(3)}T${time}${random.pick(["Z", "+02:00", "-08:00", "+05:30"])}`;
}

/** A day, or its month or year, in one of the spellings that data and arguments share. */
export function spelledDate(random) {
  const [year, month, day] = date(random).split("-").map(Number);
  const name = new Date(2020, month - 1).toLocaleString("en", {
    month: random.pick(["long", "short"]),
  });
  return random.pick([
    `${year}/${month}/${day}(水)`,
    `${day}.${month}.${year}`,
    `${day}/${month}/${year % 100}`,
    `令和${year - 2018}年${month}月${day}日`,
    `${name} ${day}th, ${year}`,
    `${day}-${name}-${year}`,
    `${name} ${year}`,
    `${year}/${month}`,
    `${year}年`,
  ]);
}

export const lap = (random) =>
  `${random.pick(["", "1:", "26:"])}${10 + random.below(50)}:${twoDigits(random.below(60))}`;
export const WEEKDAYS = ["月〜金", "土日", "火", "日", "不定休"];

function product(random, number) {
  return {
    id: `${random.pick(["p", "P", "é", "品", "a/b ", "🧸"])}${number}`,
    number,
    name: phrase(random, 1, 4),
    // Answers with many emoji fill up sooner than their count of characters suggests.
    summary: random.chance(95)
      ? phrase(random, 4, 45) + (number % 4 ? "" : " " + "🧸".repeat(80))
      : null,
    category: random.pick(CATEGORIES),
    price: random.chance(90) ? random.below(20000) / 100 : null,
    stock: random.below(60) - 5,
    released: date(random),
    restocked: instant(random),
    checked: isoInstant(random),
    opens: clock(random),
    tags: [...new Set(random.several(0, 3, () => random.pick(TAGS)))],
    boxed: random.chance(50),
    list_price: random.chance(90) ? `¥${(10 * random.below(300)).toLocaleString("en")}` : "時価",
    sold: random.chance(90) ? spelledDate(random) : "TBD",
    lap: lap(random),
    days: random.pick(WEEKDAYS),
    gift: random.pick(["Yes", "TRUE", "nein"]),
    maker: { city: `${word(random)} ${random.below(40)}` },
    ...(random.chance(70) && {
      gone: random.pick(["2026-10-28", "2026-11", "2026-10-28T00:00Z", "TBD", "present"]),
    }),
    hours: random.several(0, 2, () => ({
      days: random.pick(WEEKDAYS),
      from: clock(random),
      to: closingTime(random),
      staff: random.below(4),
    })),
  };
}

function page(random, number) {
  const section = number % 5 === 0 ? "recipes" : "notes";
  const id = `${section}/${random.pick(["post", "café", "記事"])}-${number}`;
  const head = {
    title: phrase(random, 1, 5),
    date: date(random),
    tags: [random.pick(TAGS)],
    lang: random.pick(["en", "en", "en", "ja", "ja", "de", "ru", "ar"]),
    minutes: number,
  };
  // Some pages are longer than an answer, and so come in parts.
  const heading = (n) => `${random.pick(["##", "###"])} ${word(random)} {#s${n}}\n\n`;
  const block = (_, n) => (random.chance(40) ? heading(n) : "") + phrase(random, 10, 40);
  const body = random.several(1, number % 7 === 0 ? 25 : 4, block);
  const frontMatter = Object.entries(head).map(
    ([key, value]) => `${key}: ${JSON.stringify(value)}\n`,
  );
  return {
    id,
    section,
    ...head,
    text: `---\n${frontMatter.join("")}---\n${body.join("\n\n")}\n\nlastword${number}.\n`,
  };
}

const filters = {
  category: { field: "category" },
  tag: { field: "tags" },
  boxed: { field: "boxed" },
  stock: { field: "stock" },
  city: { field: "maker.city" },
  min_price: { field: "price", op: "gte" },
  max_price: { field: "price", op: "lte" },
  since: { field: "released", op: "gte" },
  until: { field: "released", op: "lte" },
  restocked: { field: "restocked" },
  restocked_from: { field: "restocked", op: "gte" },
  restocked_to: { field: "restocked", op: "lte" },
  checked_from: { field: "checked", op: "gte" },
  checked_to: { field: "checked", op: "lte" },
  opens: { field: "opens" },
  opens_by: { field: "opens", op: "lte" },
  name_has: { field: "name", op: "contains" },
  name_lacks: { field: "name", op: "excludes" },
  all_tags: { field: "tags", many: "all" },
  any_category: { field: "category", many: "any" },
  any_stock: { field: "stock", many: "any" },
  any_city: { field: "maker.city", many: "any" },
  any_day: { field: "restocked.day", many: "any" },
  name_lacks_all: { field: "name", op: "excludes", many: "any" },
  list_price: {},
  max_list_price: { field: "list_price", op: "lte" },
  sold: {},
  sold_from: { field: "sold", op: "gte" },
  max_lap: { field: "lap", op: "lte" },
  days: {},
  gift: {},
  priced: { field: "price", op: "exists" },
  stocked: { field: ["restocked", "gone"], op: "during" },
  open: { field: ["hours.from", "hours.to"], op: "during", days: "hours.days" },
  open_days: { field: "hours.days", many: "all" },
  least_staff: { field: "hours.staff", op: "gte" },
};

const TOOLS = {
  get_shop: { from: "data/shop" },
  get_motto: { value: "Ünïcode 万歳 🎉" },
  list_products: { from: "data/products", fields: ["id", "name", "price"], page_size: 25 },
  get_product: { from: "data/products", key: "id" },
  get_numbered: {
    from: "data/products",
    key: "number",
    fields: ["number", "name"],
    where: { number: { lte: 30 } },
  },
  search_products: {
    from: "data/products",
    search: ["name", "summary", "tags"],
    filters,
    sort: "-price",
    sorts: SORTS,
    count_by: COUNTS,
    stats: STATS,
  },
  filter_products: {
    from: "data/products",
    join: { depot: { from: "data/depots", by: "category", match: "holds" } },
    fields: ["id", "category", "stock", { depot: "depot.name" }],
    show: ["id", "depot"],
    filters: { category: { static: true }, stock: { static: true }, depot: {} },
    sort: "id",
    count_by: ["category", "depot"],
    stats: "stock",
  },
  get_recipe: { from: "page", scope: "pages/recipes", fields: ["title", "minutes"] },
};

/** Writes the site, and gives its folder with the records in it. */
export function generatedSite(seed, { productCount = 1200, pageCount = 100 } = {}) {
  const random = seeded(seed);
  const products = Array.from({ length: productCount }, (_, number) => product(random, number));
  const pages = Array.from({ length: pageCount }, (_, number) => page(random, number));
  const tools = Object.entries(TOOLS).map(([name, tool]) => ({
    name,
    description: `The generated tool ${name}.`,
    ...tool,
  }));
  const root = scratch({
    "toolpress.yaml": `title: Generated\nbase_url: https://example.org/\nmax_answer_chars: ${MAX_ANSWER_CHARS}\ntimezone: Europe/Berlin\nhost: cloudflare\nmcp: true\nsynonyms: ${JSON.stringify(SYNONYMS)}\n`,
    "data/agent_tools.json": JSON.stringify(tools),
    "data/shop.json":
      '{"name": "雑貨 Café", "rating": 4.50, "closed": null, "serial": 9007199254740993, "tiny": 1e-7}',
    "data/depots.json": JSON.stringify(DEPOTS),
    "data/products.json": JSON.stringify(products),
    ...Object.fromEntries(pages.map(({ id, text }) => [`content/${id}.md`, text])),
  });
  return { root, products, pages };
}
