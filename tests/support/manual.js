// Reads the manual's pages: their sections, fenced blocks, commands, links and anchors.
import MarkdownIt from "markdown-it";

const markdown = new MarkdownIt({ html: true });

/** The path that ends a text like "Save this as `data/menu.csv`:", if there is one. */
function captionPath(text) {
  const name = text.match(/`([^`\s]+)`:$/)?.[1];
  const isPath = name && /^[\w.-]+(\/[\w.-]+)*$/.test(name) && /[./]/.test(name);
  return isPath && !name.includes("..") ? name : undefined;
}

/** The pictures with a folder that a paragraph or a table's cell names in backticks. */
function namedPictures(inline) {
  return inline.children
    .filter((child) => child.type === "code_inline")
    .map((child) => child.content)
    .filter((name) => /^(\w[\w-]*\/)+[\w.-]+\.(jpg|png)$/.test(name))
    .filter((name) => !name.startsWith("public/"));
}

/** A page as `{ level, line, pictures, blocks }`, from each heading to the next of any level. */
export function readSections(text) {
  const sections = [{ level: 0, line: 1, pictures: [], blocks: [] }];
  let above = "";
  for (const token of markdown.parse(text, {})) {
    const section = sections.at(-1);
    if (token.type === "heading_open") {
      sections.push({
        level: Number(token.tag.slice(1)),
        line: token.map[0] + 1,
        pictures: [],
        blocks: [],
      });
    } else if (token.type === "inline") {
      above = token.content;
      section.pictures.push(...namedPictures(token));
    } else if (token.type === "fence") {
      section.blocks.push({
        language: token.info.trim(),
        text: token.content,
        line: token.map[0] + 1,
        file: captionPath(above),
      });
      above = "";
    }
  }
  return sections;
}

const SHELL_TOKEN = /#.*|[&|;<>()]+|(?:'[^']*'|"(?:\\.|[^"\\])*"|[^\s'"&|;<>()])+/g;

function unquote(word) {
  return word.replace(/'([^']*)'|"((?:\\.|[^"\\])*)"/g, (_, single, double) => {
    return single ?? double.replace(/\\(["\\$`])/g, "$1");
  });
}

/** The arguments of each `toolpress` command in a line of shell. Nothing is expanded. */
export function toolpressCommands(line) {
  const commands = [[]];
  for (const token of line.match(SHELL_TOKEN) ?? []) {
    if (/^[#&|;<>()]/.test(token)) commands.push([]);
    else commands.at(-1).push(unquote(token));
  }
  return commands.filter((words) => words[0] === "toolpress").map((words) => words.slice(1));
}

/** A block's lines, with those that end in a backslash joined to the next. */
export const shellLines = (text) => text.replaceAll("\\\n", " ").split("\n");

/** Each `$` line of a console block as `{ command, shown }`, with the text below it. */
export function readConsole(text) {
  const entries = [];
  for (const line of shellLines(text)) {
    if (line.startsWith("$ ")) entries.push({ command: line.slice(2), shown: "" });
    else if (entries.length > 0) entries.at(-1).shown += `${line}\n`;
  }
  return entries;
}

/** The address of each link and image. */
export function readLinks(text) {
  return markdown
    .parse(text, {})
    .flatMap((token) => token.children ?? [])
    .map((child) => child.attrGet("href") ?? child.attrGet("src"))
    .filter((address) => address !== null);
}

/** The anchors that GitHub gives a page's headings. */
export function readAnchors(text) {
  const anchors = new Set();
  const tokens = markdown.parse(text, {});
  for (const [index, token] of tokens.entries()) {
    if (token.type !== "heading_open") continue;
    const words = tokens[index + 1].children.map((child) => child.content).join("");
    const slug = words
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-");
    let anchor = slug;
    for (let repeat = 1; anchors.has(anchor); repeat++) anchor = `${slug}-${repeat}`;
    anchors.add(anchor);
  }
  return anchors;
}
