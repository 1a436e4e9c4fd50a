// Japanese articles with maths, as their author wrote them.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { corpusSite } from "../support/corpus.js";
import { listFiles } from "../support/files.js";
import { build } from "../support/site.js";

test("98% of the formulas are typeset, and no TeX or asterisks of emphasis show", async (t) => {
  const root = await corpusSite("zenn", {
    "toolpress.yaml": "base_url: https://example.org/\nmarkdown: { math: mathml }\n",
    "templates/page.html": "<head></head><main>{{ page.content }}</main>",
  });
  const out = await build(root);
  const pages = listFiles(out).filter((file) => file.endsWith(".md"));
  const html = pages
    .map((twin) => readFileSync(path.join(out, twin.replace(/md$/, "html")), "utf8"))
    .join("");
  const formulas = html.match(/<span class="math[^>]*>(<math)?/g);
  const typeset = formulas.filter((start) => start.endsWith("<math"));
  t.diagnostic(`${typeset.length} of ${formulas.length} formulas are typeset`);
  assert.ok(formulas.length > 2000 && typeset.length >= 0.98 * formulas.length);

  // A formula that the parser didn't find would be in neither count.
  const prose = html.replace(/<(code|script)[^]*?<\/\1>|<span class="math[^]*?<\/span>/g, "");
  assert.deepEqual(prose.match(/.{0,30}(\$\$|\\frac|\\begin|\*\*).{0,30}/g), null);
});
