// What `inject` reads from built pages, and from the host's sources.
import assert from "node:assert/strict";
import { test } from "node:test";
import { BLOCK, CONFIG, hostSite, html, injected } from "../support/inject.js";
import { readFiles } from "../support/files.js";
import { readJson, toolpress } from "../support/site.js";

const meta = (name, content) =>
  `<meta ${name.includes(":") ? "property" : "name"}="${name}" content="${content}">`;
const textOf = async (site, id) => (await site.call("get_page", { id })).text;

/** Everything that inject added to a site, as one text. */
const agentOutput = (site) =>
  Object.entries(readFiles(site.out))
    .map(([name, text]) => (name.endsWith(".html") ? text.match(BLOCK)?.[0] : `${name}\n${text}`))
    .join("\n");

test("with no config, the address comes from --base-url or from canonical links", async () => {
  const canonical = (path) => `<link rel="canonical" href="https://example.org/repo/${path}">`;
  const linked = {
    "public/index.html": html("Home", undefined, canonical("")),
    "public/a/index.html": html("A", undefined, canonical("a/")),
  };
  const urlOfA = async (...args) =>
    (
      await (
        await injected({ "toolpress.yaml": null, ...linked }, ...args)
      ).call("get_page", { id: "a" })
    ).url;
  assert.equal(await urlOfA(), "https://example.org/repo/a/");
  assert.equal(
    await urlOfA("--base-url", "https://preview.example.org"),
    "https://preview.example.org/a/",
  );

  const { code, stderr } = await hostSite({
    "toolpress.yaml": null,
    "public/index.html": html("Home"),
  }).tryInject();
  assert.equal(code, 1);
  assert.match(stderr, /--base-url/);
});

test("a folder without pages, or one that toolpress built, is an error", async () => {
  const site = hostSite({ "public/notes.txt": "", "content/a.md": "Text." });
  assert.match((await site.tryInject()).stderr, /^error: .*no HTML page/);
  await toolpress("build", site.root);
  assert.match((await site.tryInject()).stderr, /^error: .*built by toolpress/);
});

test("title, date, tags, language and summary come from the usual metadata", async () => {
  const linkedData = JSON.stringify({
    "@graph": [{ "@type": "BlogPosting", headline: "Linked", datePublished: "2024-02-02" }],
  });
  const site = await injected({
    "public/graph.html": html(
      "Tab | Site",
      "<p>Text.</p>",
      [
        meta("og:title", "Fish &amp; chips"),
        meta("article:published_time", "2024-03-03T23:30:00-05:00"),
        meta("article:tag", "food"),
        meta("article:tag", "sea"),
        meta("description", "It&#39;s supper."),
      ].join(""),
    ),
    "public/linked.html": html(
      "Tab",
      "<p>Text.</p>",
      `${meta("keywords", "a, b")}<script type="application/ld+json">${linkedData}</script>`,
    ),
    "public/plain.html": `<html lang=ja><title>東京 - Site</title><h1>Site</h1><article><h1>東京</h1><p>最初の段落。</p>
      <time datetime="2024-01-01">1 Jan</time><a rel="tag" href="/t/">#旅</a></article>`,
  });
  const { items } = await site.call("search_pages");
  assert.deepEqual(
    items.map(({ title, date, tags, lang, summary }) => [title, date, tags, lang, summary]),
    [
      ["Fish & chips", "2024-03-03", ["food", "sea"], "en", "It's supper."],
      ["Linked", "2024-02-02", ["a", "b"], "en", "Text."],
      ["東京", "2024-01-01", ["旅"], "ja", "最初の段落。"],
    ],
  );
  assert.equal(items[0].url, "https://example.org/graph.html");
  for (const id of [items[0].id, items[0].url, "/graph.html"])
    assert.equal((await site.call("get_page", { id })).title, "Fish & chips");
});

test("a page's title is its own, though a heading with the site's name is in the tab too", async () => {
  const page = (title) =>
    `<title>${title} - My Site</title><header><h1>My Site</h1></header><main><h2>${title}</h2><p>Text.</p></main>`;
  const site = await injected({
    "public/a.html": page("Apples"),
    "public/b.html": page("Beans"),
    "public/c.html": page("Corn"),
  });
  assert.equal((await site.call("get_page", { id: "a.html" })).title, "Apples");
});

test("the main text is Markdown, without navigation, scripts, comments or footers", async () => {
  const noise =
    "<nav>NOISE</nav><script>NOISE</script><style>NOISE{}</style><!-- NOISE --><p hidden>NOISE</p><footer>NOISE</footer>";
  const text = `<h2>Steps</h2><ul><li>One <em>two</em><li><a href="../b/#x">Three</a></ul>${noise}<p><img src="i.png" alt="Pan">
    <table><thead><tr><th>Size<tbody><tr><td>36</table><pre><code class="language-c">a &lt; b;</code></pre>`;
  const site = await injected({
    "public/main/index.html": `<title>T</title><body><div>NOISE</div><main>${text}</main>`,
    "public/article/index.html": `<title>T</title><body><div>NOISE</div><article>${text}</article>`,
    "public/body/index.html": `<title>T</title><body><header>NOISE</header>${text}<aside>NOISE</aside>`,
  });
  for (const id of ["main", "article", "body"]) {
    const markdown = await textOf(site, id);
    assert.match(
      markdown,
      /^## Steps\n\n- One \*two\*\n- \[Three\]\(https:\/\/example\.org\/b\/#x\)\n/,
    );
    assert.ok(markdown.includes(`![Pan](https://example.org/${id}/i.png)`), markdown);
    assert.match(markdown, /\| Size +\|\n\| ?-+ ?\|\n\| 36 +\|[^]*```c\na < b;\n```/);
  }
  assert.doesNotMatch(agentOutput(site), /noise/i);
});

test("highlighted code keeps its language, and loses its line numbers", async () => {
  const beside = (gutter, code) =>
    `<table><tbody><tr><td>${gutter}</td>\n<td>${code}</td></tr></tbody></table>`;
  const blocks = {
    rouge: `<div class="language-js"><div><pre><code>${beside("<pre>1\n2\n</pre>", "<pre>a\n  b\n</pre>")}</code></pre></div></div>`,
    chroma: beside(
      "<pre><code>1\n2\n</code></pre>",
      '<pre><code data-lang="js">a\n  b\n</code></pre>',
    ),
    inline:
      '<pre><code class="language-js"><span style="user-select:none">1</span>a\n<span class="ln">2</span>  b</code></pre>',
    lines:
      '<pre data-language="js"><code><div><div>a</div></div><div><div>  b</div></div></code></pre>',
    breaks: '<pre class="language-js">a<br>  b</pre>',
  };
  const site = await injected(
    Object.fromEntries(
      Object.entries(blocks).map(([name, block]) => [`public/${name}.html`, html(name, block)]),
    ),
  );
  for (const name of Object.keys(blocks))
    assert.equal(await textOf(site, `${name}.html`), "```js\na\n  b\n```", name);
});

test("links are resolved against a <base> element", async () => {
  const site = await injected({
    "public/a/b.html": html("B", '<a href="c.html">C</a> and more', '<base href="/docs/">'),
  });
  assert.match(await textOf(site, "a/b.html"), /\[C\]\(https:\/\/example\.org\/docs\/c\.html\)/);
});

test("the config chooses the main text, and leaves out elements and pages", async () => {
  const page = html(
    "A",
    '<p>NOISE</p><div class="post"><p>Kept.</p><p class="ad">NOISE<p>Also kept.</div>',
  );
  const files = {
    "public/a.html": page,
    "public/private/b/index.html": html("NOISE"),
    "public/privateer.html": html("Ship"),
  };
  const site = await injected({
    ...files,
    "toolpress.yaml": `${CONFIG}inject: { selector: div.post, exclude: [.ad, /private/] }`,
  });
  assert.deepEqual(await site.ids(), ["a.html", "privateer.html"]);
  assert.equal((await textOf(site, "a.html")).trim(), "Kept.\n\nAlso kept.");
  assert.doesNotMatch(agentOutput(site), /noise/i);

  for (const selector of [".absent", "div >>> p"]) {
    const { code, stderr } = await hostSite({
      ...files,
      "toolpress.yaml": `${CONFIG}inject: { selector: "${selector}" }`,
    }).tryInject();
    assert.equal(code, 1);
    assert.match(stderr, /toolpress\.yaml:2/);
  }
});

test("redirect stubs and noindex, 404 and pagination pages are in no agent output", async () => {
  const hidden = [
    "404.html",
    "404/index.html",
    "fr/404.html",
    "page/2/index.html",
    "page2/index.html",
    "blog/page/3.html",
  ];
  const site = await injected({
    "public/blog/index.html": html("Blog"),
    "public/blog/post/index.html": html("Post"),
    "public/blog/2/index.html": html("Blog (page 2)", "<p>UNSEEN</p>"),
    "public/blog/3/index.html": html(
      "UNSEEN",
      '<h2><a href="/a/">A</a></h2><p>One.<p>Two.<h2><a href="/b/">B</a></h2><p>One.<p>Two.',
    ),
    "public/blog/1984/index.html": html("Orwell"),
    "public/old/index.html": html(
      "UNSEEN",
      undefined,
      '<meta http-equiv="Refresh" content="0; URL=/blog/">',
    ),
    "public/secret/index.html": html("UNSEEN", undefined, meta("robots", "NOINDEX, follow")),
    ...Object.fromEntries(hidden.map((name) => [`public/${name}`, html("UNSEEN")])),
  });
  assert.deepEqual(await site.ids(), ["blog", "blog/1984", "blog/post"]);
  assert.doesNotMatch(agentOutput(site), /unseen/i);
});

test("a listing doesn't pass on the title or the words of a hidden page", async () => {
  const secret = "UNSEEN plans for the <em>long</em> winter, when the shop will close for good.";
  const teasers = {
    plain: `<h2><a href="/b/">UNSEEN title</a></h2><p>${secret}</p><p>UNSEEN too.</p>`,
    cut: `<ul><li>1 Jan <a href="https://example.org/b/index.html">UNSEEN title</a> UNSEEN plans for the long winter, when…</li></ul>`,
    numbered: '<ol><li><a href="/b/">UNSEEN title</a> Jan 2, 2020</li></ol>',
    dated: '<p><time>2020-01-02</time> <strong><a href="/b/">UNSEEN title</a></strong></p>',
    unlinked:
      '<h2>UNSEEN title <small>Jan 2</small></h2><img src="c.png" alt="Cover of UNSEEN title"><p>UNSEEN too. <a href="/b/">Read on</a></p>',
    timed: '<h2><a href="/b/">UNSEEN title</a></h2><p>UNSEEN too. 4 min read, by the shop</p>',
    pictured: '<p><a href="/b/"><img src="c.png" alt="UNSEEN title"></a></p>',
    card: `<a href="../b/"><h2>UNSEEN title</h2><p>${secret}</p></a>`,
  };
  const hidings = [
    { "content/b.md": "---\nagents: false\n---\nText." },
    { "toolpress.yaml": `${CONFIG}inject: { exclude: /b }` },
    {
      "public/b/index.html": html(
        "UNSEEN title",
        `<p>${secret}</p><p>UNSEEN too.</p>`,
        meta("robots", "noindex"),
      ),
    },
  ];
  for (const hiding of hidings) {
    const listings = Object.entries(teasers).flatMap(([name, teaser]) => [
      [`content/${name}/_index.md`, "Notes on [penguins](/b/), written weekly."],
      [
        `public/${name}/index.html`,
        html(
          name,
          `<p>Notes on <a href="/b/">penguins</a>, written weekly.</p>${teaser}<h2><a href="/a/">Open</a></h2>`,
        ),
      ],
    ]);
    const site = await injected({
      "public/a/index.html": html("Open"),
      "public/b/index.html": html("UNSEEN title", `<p>${secret}</p><p>UNSEEN too.</p>`),
      ...Object.fromEntries(listings),
      ...hiding,
    });
    assert.doesNotMatch(agentOutput(site), /unseen/i);
    for (const id of Object.keys(teasers))
      assert.match(await textOf(site, id), /^Notes on \[penguins\].*weekly\.\s+## \[Open\]/);
  }
});

test("sources in the top folder are read under any name of a config", async () => {
  for (const mark of [
    "toolpress.yaml",
    "toolpress.yml",
    "_config.yaml",
    "package.json",
    ".eleventy.js",
    "eleventy.config.mjs",
  ]) {
    const files = {
      "toolpress.yaml": null,
      [mark]: "{}",
      "b.md": "---\nagents: false\n---\nUNSEEN",
    };
    const built = { "public/a/index.html": html("Open"), "public/b/index.html": html("UNSEEN") };
    const site = await injected({ ...files, ...built }, "--base-url", "https://example.org/");
    assert.deepEqual(await site.ids(), ["a"], mark);
    assert.doesNotMatch(agentOutput(site), /unseen/i, mark);
  }
});

test("a page keeps its text though it links to a hidden listing or copy of itself", async () => {
  const text = "<p>Sweat the leeks in butter until they are soft.</p>";
  const site = await injected({
    "public/soup/index.html": html(
      "Soup",
      `${text}<p>See <a href="/tags/winter/">winter</a>, or <a href="print/">print</a> it.</p>`,
    ),
    "public/soup/print/index.html": html("Soup", text, meta("robots", "noindex")),
    "public/tags/winter/index.html": html(
      "Winter",
      `<h2><a href="/soup/">Soup</a></h2>${text}`,
      meta("robots", "noindex"),
    ),
  });
  assert.match(await textOf(site, "soup"), /^Sweat the leeks[^]*\[print\]/);
});

test("a page's own words stay beside its link to a hidden page", async () => {
  const address = "<p>12 Harbour Road, second floor, above the bakery.</p>";
  const hidden = (title, text) => html(title, text, meta("robots", "noindex"));
  const site = await injected({
    "public/imprint/index.html": hidden("Imprint", address),
    "public/contact/index.html": html(
      "Contact",
      `${address}<p>Ring twice.</p><p>Read our <a href="/imprint/">imprint</a>.</p>`,
    ),
    "content/plans.md":
      '- Read the [small print][a] first\n- Or <a href="/imprint/" class="btn">write to us</a> today\n\n{{< plans >}}\n\n[a]: /imprint/',
    "public/plans/index.html": html(
      "Plans",
      `<ul><li>Read the <a href="/imprint/">small print</a> first<li>Or <a href="/imprint/">write to us</a> today</ul>
      <table><thead><tr><th>Plan<th>More<tbody><tr><td>Pro, 10 EUR<td><a href="/imprint/">Imprint</a></table>`,
    ),
    "content/posts/_index.md": "---\nagents: false\n---\n",
    "public/posts/index.html": html(
      "Posts",
      `<h2><a href="/posts/moved/">Moved</a></h2>${address}`,
    ),
    "public/posts/moved/index.html": html(
      "Moved",
      `${address}<p><a href="/posts/">Back to posts</a></p>`,
    ),
  });
  assert.match(await textOf(site, "contact"), /^12 Harbour Road[^]*Read our \[imprint\]/);
  assert.match(
    await textOf(site, "plans"),
    /^- Read the \[small print\].*\n- Or \[write to us\][^]*\| Pro, 10 EUR/,
  );
  assert.match(await textOf(site, "posts/moved"), /^12 Harbour Road/);
});

test("a date above the text isn't its summary", async () => {
  const post = (dateline) => html("Mine", `<h1>Mine</h1>${dateline}<p>My text.</p>`);
  const site = await injected({
    "public/a.html": post("<time>January 1, 2026</time>"),
    "public/b.html": post("<div>1 Jan 2026 · 4 min read</div>"),
  });
  assert.deepEqual(
    (await site.call("search_pages")).items.map(({ summary }) => summary),
    ["My text.", "My text."],
  );
});

test("numbered pages with text of their own aren't taken for pagination", async () => {
  const chapter = (number) =>
    html(
      `Chapter ${number}`,
      `<h1>Chapter ${number}</h1><p>It was a dark night.</p><p>Rain fell.</p>`,
    );
  const site = await injected({
    "public/book/index.html": html("Book"),
    "public/book/1/index.html": chapter(1),
    "public/book/2/index.html": chapter(2),
  });
  assert.deepEqual(await site.ids(), ["book", "book/1", "book/2"]);
});

const PANS = "- { name: list_pans, description: List the pans of this kitchen., from: data/pans }";

test("data comes from the host's folder, and only the files that tools name are read", async () => {
  for (const [folder, setting] of [
    ["data", ""],
    ["_data", ""],
    ["assets/facts", "inject: { data: assets/facts }"],
  ]) {
    const site = hostSite({
      "toolpress.yaml": CONFIG + setting,
      "public/index.html": html("Home"),
      [`${folder}/agent_tools.yaml`]: PANS,
      [`${folder}/pans.csv`]: "id\nwok\n",
      [`${folder}/broken.yaml`]: "a: [",
      [`${folder}/computed.js`]: "export default 1;",
    });
    const { code, stderr } = await toolpress("inject", site.out, "--site", site.root, "--strict");
    assert.equal(code, 0, stderr);
    assert.deepEqual(await site.ids("list_pans"), ["wok"]);
  }
});

test("without sources, a section is a URL prefix", async () => {
  const site = await injected({
    "data/agent_tools.yaml":
      "- { name: list_guides, description: List the guides of this site., from: pages/guides, scope: pages/guides }",
    ...Object.fromEntries(
      ["guides/a/index", "guides/deep/b", "guidesmith/index"].map((name) => [
        `public/${name}.html`,
        html(name),
      ]),
    ),
  });
  assert.deepEqual(await site.ids("list_guides"), ["guides/a", "guides/deep/b.html"]);
  const registering = Object.entries(readFiles(site.out)).filter(
    ([name, text]) => name.endsWith(".html") && text.includes("list_guides"),
  );
  assert.deepEqual(
    registering.map(([name]) => name),
    ["guides/a/index.html", "guides/deep/b.html"],
  );
});

const FACT = (value) =>
  `agent_tools: [{ name: get_fact, description: Return the fact that this page states., value: ${value} }]`;

test("sources with one name and title are told apart by their dates", async () => {
  const source = (year) => [
    `content/posts/${year}-12-31-review.md`,
    `---\ntitle: Review\n${FACT(year)}\n---\nAnother year has gone.`,
  ];
  const built = (year) => [
    `public/${year}/12/31/review/index.html`,
    html("Review", "<p>Another year has gone.</p>"),
  ];
  const site = await injected(
    Object.fromEntries([2023, 2024].flatMap((year) => [source(year), built(year)])),
  );
  for (const year of [2023, 2024])
    assert.deepEqual(await site.call("get_fact", { page_id: `${year}/12/31/review` }), {
      value: year,
    });
});

test("a page that declares tools and can't be matched is an error, and naming its URL mends it", async () => {
  const files = (more) => ({
    "content/a.md": `---\n${FACT(1)}\n${more}\n---\n`,
    "public/x/y/index.html": html("Other"),
  });
  const lost = hostSite(files(""));
  const before = readFiles(lost.out);
  const { code, stderr } = await lost.tryInject();
  assert.equal(code, 1);
  assert.match(stderr, /content\/a\.md:2[^]*help: .*`url: /);
  assert.deepEqual(readFiles(lost.out), before);

  const named = await injected(files("url: /x/y/"));
  assert.equal(
    readJson(named.out, "agent/tools.json").tools.find(({ name }) => name === "get_fact").page_url,
    "https://example.org/x/y/",
  );
});

test("an unpublished source doesn't lend its front matter to another page", async () => {
  const site = await injected({
    "content/post.md": "---\ntitle: Post\n---\nThe public words.",
    "content/rewrite.md": `---\ntitle: Post\nslug: post\ndraft: true\ntags: [UNSEEN]\n${FACT("UNSEEN")}\n---\nThe public words.`,
    "content/prices.md":
      "---\ntitle: Prices\ndraft: true\ndescription: UNSEEN\n---\nWhat everything will cost next spring.",
    "content/ignored/team.md":
      "---\ntitle: Team\ndescription: UNSEEN\n---\nWho is leaving, and when they go.",
    "public/post/index.html": html("Post", "<p>The public words.</p>"),
    "public/prices/index.html": html("Prices"),
    "public/team/index.html": html("Team"),
  });
  assert.deepEqual(await site.ids(), ["post", "team"]);
  assert.doesNotMatch(agentOutput(site), /unseen/i);
});

test("a draft with no text of its own doesn't lend its front matter to a generated page", async () => {
  const site = await injected({
    "content/prices.md": `---\ntitle: Prices\ndraft: true\ndescription: UNSEEN\n${FACT("UNSEEN")}\n---\n`,
    "public/shop/prices/index.html": html("Prices"),
  });
  assert.doesNotMatch(agentOutput(site), /unseen/i);
});
