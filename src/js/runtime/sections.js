// Answers with a part of a page, or of one of its sections. src/runtime/sections.rs is the same
// rule in Rust.
/** @import { Answer, PageParts, PageSection, SectionFiles } from "./types.d.ts" */
import { invalidArguments } from "./arguments.js";
import { loadFile } from "./files.js";
import { percentDecoded } from "./lookup.js";
import { sizeOf } from "./paging.js";
import { caseless, hashText, trimmed } from "./text.js";
import { NEAR_VALUE, nearTexts } from "./unmatched.js";

/**
 * @param {PageParts} page
 * @param {number} part
 * @param {number} parts
 * @param {string} whole
 */
function checkPart(page, part, parts, whole) {
  const problem = 'Argument "part" must be at most ' + parts + " for this " + whole + ".";
  if (part > parts) throw invalidArguments(problem, page.spec.input);
}

/**
 * @param {PageParts} page
 * @param {number} part
 * @returns {Promise<Answer>}
 */
async function pagePart(page, part) {
  if (part === 1) return page.firstPart;
  checkPart(page, part, page.firstPart.parts ?? 1, "page");
  return loadFile(page.get, page.keyRoot + "." + part + ".json");
}

/**
 * @param {PageParts} page
 * @param {PageSection} section
 * @param {number} part
 * @returns {Promise<Answer>}
 */
async function sectionPart(page, section, part) {
  const parts = section[1].length;
  checkPart(page, part, parts, "section");
  const textOf = async (/** @type {number[]} */ lines) => {
    const whole = (await pagePart(page, lines[0])).text;
    return whole
      .split(/(?<=\n)/)
      .slice(lines[1], lines[2])
      .join("");
  };
  const texts = await Promise.all(section[1][part - 1].map(textOf));
  return {
    id: page.firstPart.id,
    title: page.firstPart.title,
    url: page.firstPart.url + "#" + section[0],
    text: texts.join("").replace(/(?<!\n)\n+$/, ""),
    ...(parts > 1 ? { part: part, parts: parts } : {}),
    ...(part < parts ? { next_part: part + 1 } : {}),
  };
}

/**
 * @param {PageParts} page
 * @param {string} root
 * @param {SectionFiles} outline
 * @returns {Promise<PageSection[]>}
 */
async function loadSections(page, root, outline) {
  if (!outline.count) return [];
  const id = page.firstPart.id;
  const name = "sections-" + (hashText(id, 0) % outline.count);
  /** @type {[string, PageSection[]][]} */
  const pages = await loadFile(page.get, root + "/index/" + outline.stamp + "/" + name + ".json");
  return pages.find((entry) => entry[0] === id)?.[1] ?? [];
}

/**
 * @param {PageParts} page
 * @param {string} root
 * @param {string} given The key as the call wrote it.
 * @param {number} part
 * @returns {Promise<Answer>}
 */
export async function answerPart(page, root, given, part) {
  const outline = page.spec.sections;
  const fragment = trimmed(given).split("#").slice(1).join("#");
  if (!outline || !fragment || given === page.firstPart.id) return pagePart(page, part);
  const sections = await loadSections(page, root, outline);
  const ids = sections.map((section) => percentDecoded(section[0]));
  const wanted = percentDecoded(fragment);
  const exact = ids.indexOf(wanted);
  const number = exact < 0 ? ids.map(caseless).indexOf(caseless(wanted)) : exact;
  if (number >= 0) return sectionPart(page, sections[number], part);

  // A link may lead to a footnote or the top, and then the page is what is meant.
  const whole = await pagePart(page, part);
  if (!ids.length || wanted === "top") return whole;
  const miss = { argument: "id", value: "#" + wanted, near: nearTexts(wanted, ids, NEAR_VALUE) };
  const explained = { ...whole, unmatched: [miss] };
  return sizeOf(explained) <= outline.budget ? explained : whole;
}
