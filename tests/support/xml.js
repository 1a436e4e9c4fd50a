// Reads a built site's feed and sitemap with parsers that share no code with toolpress.
import { createReadStream, readFileSync } from "node:fs";
import path from "node:path";
import FeedParser from "feedparser";
import { SaxesParser } from "saxes";

/** The root element as `{ name, uri, text, children }`. Throws unless the file is well-formed XML in UTF-8. */
export function readXml(file) {
  const parser = new SaxesParser({ xmlns: true, fileName: file });
  const open = [{ text: "", children: [] }];
  parser.on("opentag", ({ local, uri }) => {
    const element = { name: local, uri, text: "", children: [] };
    open.at(-1).children.push(element);
    open.push(element);
  });
  parser.on("text", (text) => (open.at(-1).text += text));
  parser.on("closetag", () => open.pop());
  parser.write(new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(file))).close();
  return open[0].children[0];
}

/** The feed as a feed reader sees it, and as XML. */
export async function readFeed(out, name = "atom.xml") {
  const file = path.join(out, name);
  const parser = createReadStream(file).pipe(
    // Its strict mode misses the capital in RSS's `pubDate`. `readXml` is strict instead.
    new FeedParser({ resume_saxerror: false }),
  );
  const items = [];
  for await (const item of parser) items.push(item);
  return { xml: readXml(file), meta: parser.meta, items };
}

/** The sitemap's entries, as `{ loc, lastmod? }`. */
export function readSitemap(out) {
  const { name, uri, children } = readXml(path.join(out, "sitemap.xml"));
  if (name !== "urlset" || uri !== "http://www.sitemaps.org/schemas/sitemap/0.9")
    throw new Error(`not a sitemap: ${name} in ${uri}`);
  return children.map((url) =>
    Object.fromEntries(url.children.map(({ name, text }) => [name, text])),
  );
}
