// A made-up shop's stock list, as a spreadsheet would export it, and the tools over it.
import { seeded } from "../../tests/support/random.js";

/** @param {string} text */
const words = (text) => text.trim().split(/\s+/);

const CATEGORIES = words(`Kitchen Garden Office Bathroom Lighting Storage Outdoor Workshop Textiles
  Toys Décor Pets`);
const MATERIALS = words(`Oak Steel Linen Copper Bamboo Glass Wool Walnut Ceramic Cork Brass Cotton
  Slate Leather Enamel Rattan`);
const THINGS = words(`bowl lamp shelf basket stool tray hook jug blanket planter crate mirror ladder
  kettle bench clock brush rack vase cushion bucket lantern board trolley`);
const QUALITIES = words(`sturdy light foldable washable stackable polished oiled waterproof narrow
  deep recycled painted woven rustproof quiet adjustable`);
const PLACES =
  words(`hallways balconies cafés studios sheds caravans nurseries boats pantries attics
  classrooms terraces`);
const SYLLABLES = words("ba den fo gri hal ka lin mor nes ol pra ru sten tor vik wen");

export const TOOLS = `- name: list_products
  description: List every product of the shop, page by page.
  from: data/products
  fields: [SKU, Name, Category, Price]

- name: find_products
  description: Find, count or sum up products by keyword, category, price and date.
  from: data/products
  search: [Name, Notes]
  filters:
    category: { field: Category }
    max_price: { field: Price, op: lte }
    added_after: { field: Added, op: gte }
  sorts: [Price, Added]
  count_by: [Category, Maker]
  stats: [Price, Weight]
`;

/**
 * The first products are the same for any count.
 * @param {number} count
 * @returns {Record<string, string>[]}
 */
export function products(count) {
  const { below, pick, chance, several } = seeded(7);
  /** @param {number} most The number of syllables. */
  const properName = (most) => {
    const name = several(2, most, () => pick(SYLLABLES)).join("");
    return name[0].toUpperCase() + name.slice(1);
  };
  const sentences = [
    () => `A ${pick(QUALITIES)}, ${pick(QUALITIES)} ${pick(THINGS)} for ${pick(PLACES)}.`,
    () => `Goes with the "${properName(4)}" ${pick(THINGS)}.`,
    () =>
      `Made in ${properName(3)} from ${pick(MATERIALS).toLowerCase()}, ${5 + below(200)} cm wide.`,
    () => `Sold in packs of ${2 + below(23)}; ask for the ${pick(QUALITIES)} kind.`,
  ];
  const euros = new Intl.NumberFormat("en", { style: "currency", currency: "EUR" });

  return Array.from({ length: count }, (_, index) => ({
    SKU: `P-${String(index + 1).padStart(6, "0")}`,
    Name: `${properName(4)} ${pick(MATERIALS).toLowerCase()} ${pick(THINGS)}`,
    Category: pick(CATEGORIES),
    Maker: `${properName(2)} & Co`,
    Price: euros.format((100 + below(chance(90) ? 20_000 : 300_000)) / 100),
    Weight: chance(90) ? `${(1 + below(400)) / 10} kg` : "",
    Added: new Date(Date.UTC(2015, 0, 1 + below(3650))).toISOString().slice(0, 10),
    "In stock": chance(80) ? "yes" : "no",
    Notes: several(0, 4, () => pick(sentences)()).join(" "),
  }));
}

/** @param {string} text */
const cell = (text) => (/[",]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);

/** @param {Record<string, string>[]} records */
export function toCsv(records) {
  const rows = [Object.keys(records[0]), ...records.map((record) => Object.values(record))];
  return rows.map((row) => `${row.map(cell).join(",")}\r\n`).join("");
}
