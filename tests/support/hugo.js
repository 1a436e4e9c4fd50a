// A small Hugo site that shows its pages in all the usual ways: lists, terms, AMP and print.
import assert from "node:assert/strict";
import { run } from "./site.js";

const layout = (
  main,
  title = "{{ .Title }}",
) => `<!doctype html><html lang="en"><head><meta charset="utf-8">
<title>${title}</title></head><body><main><h1>${title}</h1>${main}</main></body></html>`;
const teaser = `<h2><a href="{{ .RelPermalink }}">{{ .Title }}</a></h2>
<p>{{ .Date.Format "2006-01-02" }}</p><p>{{ .Description }}</p>`;
const neighbour = `{{ with .Prev }}<p><a href="{{ .RelPermalink }}">{{ .Title }}</a></p>{{ end }}`;

export const HUGO_FILES = {
  "hugo.toml": `baseURL = "https://example.org/"
title = "Example"
[markup.goldmark.renderer]
unsafe = true
[permalinks.page]
notes = "/:year/:slugorcontentbasename/"
[taxonomies]
tag = "tags"
series = "series"
[outputFormats.print]
mediaType = "text/html"
baseName = "print"
isHTML = true
[outputs]
page = ["html", "amp", "print"]
`,
  "layouts/page.html": layout(`{{ .Content }}${neighbour}`),
  "layouts/page.amp.html": layout(`{{ .Content }}${neighbour}`),
  "layouts/page.print.html": layout("{{ .Content }}", "Print: {{ .Title }}"),
  "layouts/list.html": layout(`{{ .Content }}{{ range .Pages }}${teaser}{{ end }}`),
  "layouts/home.html": layout(`{{ .Content }}{{ range site.RegularPages }}${teaser}{{ end }}`),
};

export async function hugo(root, ...args) {
  const { code, stdout, stderr } = await run("hugo", args, { cwd: root });
  assert.equal(code, 0, stdout + stderr);
}
