// Generates a site with a unique marker in every place that its author holds back.
import { readFileSync } from "node:fs";
import { seeded } from "./random.js";

/** Any marker. `zqz` is for what is held back from everyone, and `zhz` from agents. */
export const MARKER = /z[qh]z[a-j]+x/gi;

/** What each withheld record costs. A sum or a maximum that it reached would show it. */
export const HELD_PRICE = 1_000_000;

const HELD_BACK = [
  { draft: true },
  { Draft: true },
  { params: { published: false } },
  { params: { draft: true } },
  { headless: true },
  { build: { render: "never" } },
  { build: { render: "link", list: "always" } },
  { publishDate: "2999-01-01" },
  { expiryDate: "2001-01-01" },
  { date: "2999-01-01" },
  { private: true },
  { status: "draft" },
  { drafts: true },
  { password: "x" },
  { params: { visibility: "private" } },
];
const HIDDEN = [
  { agents: false },
  { params: { agents: false } },
  { robots: "noindex, nofollow" },
  { build: { list: "never" } },
  { noindex: true },
  { agent: false },
  { hidden: true },
];
const CASCADED = [{ draft: true }, { build: { render: "never", list: "never" } }];
/** Notes, which a build gives to nobody. */
const NOTES = [
  (word) => `<!-- ${word} -->`,
  (word) => `Seen <!-- ${word} --> words.`,
  (word) => `<!--\n\n${word}\n\n-->`,
  (word) => `|a|b|\n|-|-|\n|x|y| <!-- ${word} -->`,
  (word) => `## Heading <!-- ${word} -->`,
  (word) => `[^${word.length}]: ${word}`,
];

const UNSEEN = [
  (word) => `> - Quoted <span hidden>${word}</span>`,
  (word) => `<div style="display:none">\n\n**${word}**\n\n</div>`,
  (word) => `[//]: # (${word})`,
];
const WORDS = "river stone lantern meadow copper violet harbour timber saffron willow".split(" ");

const JPEG = readFileSync(new URL("../photos/progressive.jpg", import.meta.url));

/** A photo that decodes, with this word in a comment. */
function photoWith(word) {
  const comment = Buffer.from([0xff, 0xfe, 0, word.length + 2, ...Buffer.from(word)]);
  return Buffer.concat([JPEG.subarray(0, 2), comment, JPEG.subarray(2)]);
}

const markdown = (front, text) => `${JSON.stringify(front, null, 1)}\n\n${text}\n`;

/**
 * Gives `files`, which Hugo and toolpress both read, and `shown`: words that agents must get.
 * `forBuild` adds what only toolpress would leave out.
 */
export function secretSite(seed, forBuild) {
  const { below, pick, chance, several } = seeded(seed);
  const files = {};
  const shown = [];
  let count = 0;
  const word = (start) => `${start}${`${++count}`.replace(/\d/g, (digit) => "abcdefghij"[digit])}x`;
  const held = () => word("zqz");
  const hidden = () => word("zhz");
  const open = () => (shown.push(word("okz")), shown.at(-1));
  const prose = (marker) => `${several(8, 12, () => pick(WORDS)).join(" ")} ${marker} at last.`;
  const date = () => `2024-0${1 + below(9)}-1${below(9)}`;

  const secretPage = (mark, keys) => {
    const name = mark();
    const front = {
      title: `Notes on ${mark()}`,
      date: date(),
      description: prose(mark()),
      tags: [mark(), "shared"],
      series: [mark()],
      aliases: [`/${mark()}/`],
      minutes: below(90),
      cook: mark(),
      ...(chance(30) && { slug: mark() }),
      ...keys,
    };
    return [name, markdown(front, `${prose(mark())}\n\n## ${mark()}\n\n${prose(mark())}`)];
  };
  const noteOrUnseen = () =>
    chance(50) ? pick(NOTES)(forBuild ? held() : hidden()) : pick(UNSEEN)(hidden());
  const publicPage = () => {
    const front = { title: `About ${open()}`, date: date(), tags: ["shared"], minutes: below(90) };
    const unseen = several(2, 4, noteOrUnseen);
    const blocks = [prose(open()), ...unseen, prose(open())];
    if (chance(30)) blocks.unshift(noteOrUnseen());
    return markdown({ ...front, cook: held() }, blocks.join("\n\n"));
  };

  files["content/_index.md"] = markdown({ title: "Home" }, prose(open()));
  for (const section of ["posts", "notes"]) {
    files[`content/${section}/_index.md`] = markdown({ title: section }, prose(open()));
    several(2, 4, (_, number) => (files[`content/${section}/p${number}.md`] = publicPage()));
    several(3, 6, () => {
      const isHeld = chance(60);
      const mark = isHeld ? held : hidden;
      const [name, text] = secretPage(mark, pick(isHeld ? HELD_BACK : HIDDEN));
      if (chance(60)) return (files[`content/${section}/${name}.md`] = text);
      files[`content/${section}/${name}/index.md`] = text;
      files[`content/${section}/${name}/${mark()}.md`] = markdown({ title: mark() }, prose(mark()));
      if (isHeld) files[`content/${section}/${name}/${mark()}.png`] = mark();
    });
  }
  for (const [mark, cascade] of [
    [held, pick(CASCADED)],
    [hidden, { params: { agents: false } }],
  ]) {
    const folder = `content/${pick(["", "posts/"])}${mark()}`;
    files[`${folder}/_index.md`] = markdown({ title: mark(), cascade }, prose(mark()));
    several(1, 3, () => {
      const [name, text] = secretPage(mark, {});
      files[`${folder}/${name}.md`] = text;
    });
  }
  files["content/posts/p0_LOCAL_4711.md"] = markdown({ title: held() }, prose(held()));
  const addPage = (folder, mark) => {
    const [name, text] = secretPage(mark, {});
    files[`content/${folder}/${name}.md`] = text;
  };
  addPage(pick(["drafts", "private", "posts/private"]), held);
  files["content/later/_index.md"] = markdown({ title: held(), draft: true }, prose(held()));
  addPage("later", held);
  const [rulesFile, rule] = pick([
    ["club/.htaccess", "Require valid-user"],
    ["_headers", "/club/*\n  Basic-Auth: a:b"],
    ["robots.txt", "User-agent: *\nDisallow: /club/"],
  ]);
  files[`static/${rulesFile}`] = `${rule}\n`;
  addPage("club", hidden);
  const tag = '<meta name="robots" content="noindex">';
  files[`content/notes/${hidden()}.md`] = markdown(
    { title: hidden() },
    `${tag}\n\n${prose(hidden())}`,
  );
  if (forBuild) {
    const photo = `${held()}.jpg`;
    files[`content/${held()}.md`] = `<!-- A note -->\n---\ndraft: true\n---\n![](/img/${photo})`;
    files[`static/img/${photo}`] = photoWith(held());
    const bundle = `content/posts/${held()}`;
    files[`${bundle}/index.md`] = markdown({ draft: true, image: "cover.jpg" }, "![](cover.jpg)");
    files[`${bundle}/cover.jpg`] = photoWith(held());
    files["static/img/shelf.jpg"] = photoWith("Example Phone");
    files["content/shown.md"] = markdown({ records: RECORDS }, "![](/img/shelf.jpg)");
    files["content/quiet.md"] = markdown(
      { agents: false, records: { from: "data/quiet" } },
      prose(hidden()),
    );
    files["data/quiet.csv"] = `name,token\n${hidden()},${held()}\n`;
    files["static/img/view.jpg"] = `<rdf:RDF exif:GPSLatitude="${held()}"></rdf:RDF>`;
    files["static/id_rsa"] = `-----BEGIN RSA PRIVATE KEY-----\n${held()}`;
    files["content/prod.env"] = held();
    files["content/people.csv.bak"] = held();
    files["content/notes/vault.md"] = markdown({}, `${prose(open())} %%${held()}%%`);
    files["content/posts/p0.md.orig"] = held();
    files[`static/${held()}.txt`] = markdown({ draft: true }, held());
    files[`content/_drafts/${held()}.md`] = prose(held());
  }

  const isLive = (number) => number < 2 || chance(50);
  const people = several(3, 6, (_, number) => {
    const mark = isLive(number) ? open : held;
    return { id: `w${number}`, name: mark(), phone: held(), live: mark === open };
  });
  const goods = several(4, 9, (_, number) => {
    const mark = isLive(number) ? open : held;
    const place = { city: mark(), street: held() };
    const price = mark === open ? number : HELD_PRICE;
    const hours = [{ days: "Mon", from: "9:00", to: "17:00", keyholder: held() }];
    const status = mark === open ? "active" : pick(["old", "draft"]);
    const maker = pick(people).id;
    return {
      id: mark(),
      name: mark(),
      kind: mark(),
      cost: held(),
      place,
      status,
      maker,
      price,
      hours,
    };
  });
  if (forBuild) {
    const photo = `${held()}.jpg`;
    goods.push({ ...goods[0], id: held(), name: held(), status: "old", photo });
    files[`static/goods/${photo}`] = photoWith(held());
  }
  goods.push({ ...goods[0], id: held(), name: held(), hidden: true, price: HELD_PRICE });
  people.push({ id: "gone", name: held(), live: true, draft: true });
  goods.push({ ...goods[0], id: open(), name: open(), maker: "gone" });
  files["data/shelves/a.csv"] =
    `name,Public?,password,internal notes\n${open()},yes,${held()},${held()}\n${held()},no,,\n`;
  files["data/shelves/_drafts/b.yaml"] = `name: ${held()}`;
  files["data/papers.bib"] =
    `@misc{a, title = {${open()}}, annote = {${held()}}, file = {${held()}}}`;
  files["data/goods.json"] = JSON.stringify(goods);
  files["data/people.json"] = JSON.stringify(people);
  files["data/agent_tools.json"] = JSON.stringify(tools());
  files["toolpress.yaml"] = "base_url: https://example.org/\nschedule: true\n";
  if (forBuild)
    files["toolpress.yaml"] +=
      `images: { widths: [60] }\nmarkdown: { wikilinks: true }\npages_from: ${JSON.stringify({ goods: GOODS_PAGES })}\n`;
  return { files, shown };
}

const goods = {
  from: "data/goods",
  join: { made_by: { from: "data/people", by: "maker", where: { live: true } } },
  where: { status: "active" },
  fields: ["id", "name", "kind", "place.city", "made_by.name", { label: ["kind", "made_by.name"] }],
};
const GOODS_PAGES = { ...goods, title: "name", body: "kind", tags: "place.city" };

const RECORDS = ["table", "cards", "timeline", "publications"].flatMap((as) => [
  { as, tool: "find_goods", group_by: "kind" },
  { as, tool: "list_papers" },
  { as, from: "data/shelves" },
  { as, from: "pages", sort: "minutes" },
  { as, ...goods },
]);

function tools() {
  return [
    {
      name: "find_shelves",
      description: "Find the shelves by their names.",
      from: "data/shelves",
      search: "name",
    },
    { name: "list_papers", description: "List the papers about the goods.", from: "data/papers" },
    { name: "get_good", description: "Return one of the goods by its id.", ...goods, key: "id" },
    {
      name: "find_goods",
      description: "Find goods by keyword, kind and city.",
      ...goods,
      fields: [...goods.fields, "price", "hours.days", "hours.from", "hours.to"],
      show: ["id", "name"],
      search: ["name", "place.city"],
      filters: {
        kind: { static: true },
        city: { field: "place.city" },
        open: { op: "during", field: ["hours.from", "hours.to"], days: "hours.days" },
      },
      stats: ["price"],
      sorts: ["label"],
      count_by: ["made_by.name", "label"],
    },
    {
      name: "list_people",
      description: "List the people who make the goods.",
      from: "data/people",
      join: {
        made: { from: "data/goods", by: "id", match: "maker", many: true, where: goods.where },
      },
      where: { live: true },
      fields: ["name", "made.name"],
    },
    {
      name: "find_recipes",
      description: "Find recipes by the time that they take.",
      from: "pages",
      fields: ["title", "tags", "minutes", "summary"],
      filters: { minutes: { op: "lte" }, tags: {} },
    },
    {
      name: "get_timing",
      description: "Say how long the open recipe takes.",
      from: "page",
      scope: "pages/posts",
      fields: ["minutes"],
    },
  ];
}
