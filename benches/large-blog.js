// The large blog and the seeded queries that the worker and transfer benchmarks share.
import { appendFileSync, readFileSync } from "node:fs";
import path from "node:path";
import { seeded } from "../tests/support/random.js";
import { build, repo, run, scratch } from "../tests/support/site.js";

export const POSTS = Number(process.env.POSTS ?? 10_000);

/** Builds the blog with these further lines of configuration. */
export async function largeBlog(config = "") {
  const root = scratch();
  const { code, stderr } = await run("python3", [
    path.join(repo, "benches/blog.py"),
    root,
    String(POSTS),
  ]);
  if (code !== 0) throw new Error(stderr);
  appendFileSync(path.join(root, "toolpress.yaml"), config);

  const random = seeded(1);
  /** Words in a row from a post's prose, common ones included, since those have the longest index entries. */
  const query = (length) => {
    const post = readFileSync(
      path.join(root, `content/blog/post-${random.below(POSTS)}.md`),
      "utf8",
    );
    const words = post.replace(/^(---|~~~).*?^\1$/gms, "").match(/[A-Za-z]+/g);
    const start = random.below(words.length - length);
    return words.slice(start, start + length).join(" ");
  };
  /** Swaps two letters in each of the `count` longest words, as far as they have five or more. */
  const mistyped = (text, count) => {
    const words = text.split(" ");
    const longest = words.toSorted((a, b) => b.length - a.length).slice(0, count);
    const swapped = (word) => word.replace(/^(..)(.)(.)(?=.)/, "$1$3$2");
    return words.map((word) => (longest.includes(word) ? swapped(word) : word)).join(" ");
  };
  return { root, folder: await build(root), query, mistyped };
}

export function spread(values) {
  const sorted = values.toSorted((a, b) => a - b);
  const rounded = (value) => Math.round(value * 10) / 10;
  return { median: rounded(sorted[sorted.length >> 1]), worst: rounded(sorted.at(-1)) };
}

/** A benchmark of failed searches would look very good. Only a tag or quotes may rule out a post's own words. */
export function mustFind(answer, input) {
  const mayMiss = input.tag || input.query?.startsWith('"');
  if (answer.error || (answer.total === 0 && !mayMiss))
    throw new Error(`${JSON.stringify(input)} gave ${JSON.stringify(answer)}`);
}
