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
  return { folder: await build(root), query };
}

export function spread(values) {
  const sorted = values.toSorted((a, b) => a - b);
  const rounded = (value) => Math.round(value * 10) / 10;
  return { median: rounded(sorted[sorted.length >> 1]), worst: rounded(sorted.at(-1)) };
}

/** A benchmark of failed searches would look very good. Only a tag may rule out a post's own words. */
export function mustFind(answer, input) {
  if (answer.error || (answer.total === 0 && !input.tag))
    throw new Error(`${JSON.stringify(input)} gave ${JSON.stringify(answer)}`);
}
