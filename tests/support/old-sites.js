// Multilingual Hugo and Jekyll sites, with the settings that decide URLs. Only what they hold back
// has the word "zebra".
const page = (front, body = "Text.") => `---\n${front}\n---\n${body}\n`;

const HUGO_LAYOUTS = {
  "layouts/page.html": "<!doctype html>{{ .Content }}",
  "layouts/list.html": "<!doctype html>{{ range .Paginator.Pages }}{{ .Title }}{{ end }}",
  "layouts/home.html":
    '<!doctype html>{{ range (.Paginate (where site.RegularPages "Section" "posts")).Pages }}{{ end }}',
  "layouts/taxonomy.html": "<!doctype html>{{ .Title }}",
  "layouts/404.html": "<!doctype html>",
  "layouts/_shortcodes/notice.html": "{{ .Inner }}",
};

export const HUGO_BY_SUFFIX = {
  ...HUGO_LAYOUTS,
  "hugo.toml": `baseURL = "https://example.org/site/"
title = "Example"
ignoreFiles = ['\\.private\\.md$']
[pagination]
pagerSize = 2
[languages.en]
weight = 1
[languages.pt-br]
weight = 2
[languages.ar]
weight = 3
title = "مثال"
[languages.de]
disabled = true
[taxonomies]
tag = "tags"
series = "series"
[permalinks.page]
posts = "/:year/:month/:slug/"
[permalinks.section]
posts = "/articles/"
[permalinks.term]
series = "/s/:slug/"
[[cascade]]
draft = true
[cascade.target]
path = "{/secret,/secret/**}"
[frontmatter]
publishDate = ["goLive", ":default"]
[[module.mounts]]
source = "content"
target = "content"
files = ["! unmounted/**"]
[[menus.main]]
name = "About"
pageRef = "/about"
`,
  "content/About Me.md": page("title: About\naliases: [me, /old/about.html]"),
  "content/About Me.pt-br.md": page("title: Sobre\naliases: [eu, /velho]\nurl: sobre"),
  "content/posts/a.md": page(
    "title: What's C++ & Go?\ndate: 2024-01-02\ntags: [C++, Über uns, CI/CD, 日本語, v1.0, Q & A]\nseries: [Deep Dive]",
  ),
  "content/posts/a.ar.md": page(
    "title: مرحبا بالعالم\ndate: 2024-01-02\ntags: [شاي]",
    '## أولا\n\nنص عربي مع `code()` و[رابط]({{< ref path="b" lang="en" >}}).\n\n{{% notice %}}\nتنبيه\n{{% /notice %}}',
  ),
  "content/posts/a.de.md": page("title: zebra"),
  "content/posts/b/index.md": page("title: B\nslug: Bee\ndate: 2024-02-03\naliases: [../older]"),
  "content/posts/b/photo.png": "png",
  "content/posts/b/notes.md": page("title: zebra"),
  "content/posts/c.md": `+++\ntitle = "C"\ndate = 2024-03-04\nurl = "/see.html"\n+++\nText.`,
  "content/posts/draft.md": page("title: zebra\ndraft: true\ntags: [zebra]"),
  "content/posts/future.md": page("title: zebra\ndate: 2999-01-01"),
  "content/posts/expired.md": page("title: zebra\nexpiryDate: 2001-01-01"),
  "content/posts/x.private.md": page("title: zebra"),
  "content/Notes/2020-01-01-dated.md": page("title: Dated"),
  "content/Notes/Deep/_index.md": page("title: Deep"),
  "content/Notes/Deep/JSON.md": `{ "title": "J", "permalink": "/elsewhere/" }\nText.`,
  "content/secret/a.md": page("title: zebra"),
  "content/tags/c++/_index.md": page("title: The language"),
  "content/unmounted/a.md": page("title: zebra"),
  "content/later.md": page("title: zebra\ngoLive: 2999-01-01\nmenu: main", "![](img/zebra.png)"),
  "content/latest.md": page("title: zebra\nlastmod: 2999-01-01"),
  "content/ar/trip.md": page("title: Trip\ntags: One, Term"),
  "assets/img/zebra.png": "png",
  "static/files/cv.pdf": "pdf",
};

export const HUGO_BY_FOLDER = {
  ...HUGO_LAYOUTS,
  "config/_default/hugo.yaml": `baseURL: https://example.org/
defaultContentLanguage: jp
defaultContentLanguageInSubdir: true
uglyURLs: true
pagination: { disableAliases: true }
outputFormats: { rss: { baseName: feed } }
`,
  "config/_default/languages.yaml": `jp: { contentDir: content/japanese, locale: ja }
fr: { contentDir: content/french }
`,
  "config/_default/menus.fr.yaml": "main: [{ name: Billets, url: /post/ }]",
  "content/japanese/post/東京.md": page("title: 東京\ndate: 2024-01-02\ncategories: [旅 行]"),
  "content/french/post/東京.md": page("title: Tokyo\nslug: tokyo\ndate: 2024-01-02\ntags: [Été]"),
  "content/french/post/zebra.md": page("headless: true"),
};

const LOOP = (list) => `<ul>\n    {% for item in ${list} %}<li>{{ item.title }}{% endfor %}\n</ul>`;

export const JEKYLL = {
  "_config.yml": `title: Example
url: https://example.org
baseurl: /site
timezone: Asia/Tokyo
plugins: [jekyll-polyglot, jekyll-feed, jekyll-redirect-from]
languages: [en, fr]
lang_from_path: true
default_lang: en
parallel_localization: false
exclude_from_localization: [files]
exclude: [private]
collections:
  talks: { output: true, permalink: /speaking/:name/ }
  people: { output: false }
defaults:
  - { scope: { path: _posts/secret }, values: { published: false } }
`,
  "index.html": page("title: Home", LOOP("site.posts")),
  "about.md": page("title: About\nlang: en\npermalink: /about/"),
  "about-fr.md": page("title: À propos\nlang: fr\npermalink: /about/"),
  "talks.html": page("title: Talks", LOOP("site.talks")),
  "_posts/2024-01-02-Hello World.md": page("title: Hello\nlang: en\ntags: a b"),
  "_posts/fr/2024-01-02-Hello World.md": page("title: Bonjour"),
  "_posts/2024-1-3-late.markdown": page(
    "title: Late\ndate: 2024-01-03 23:00 -0800\ncategories: Big news",
  ),
  "_posts/2024-01-04-own.html": page(
    "permalink: /:short_year/:y_day/:slug",
    "<p>\n\n    Text.</p>",
  ),
  "_posts/secret/2024-01-05-a.md": page("title: zebra"),
  "_posts/2999-01-01-future.md": page("title: zebra"),
  "_posts/undated.md": page("title: zebra"),
  "hidden.md": page("title: zebra\npublished: no"),
  "_drafts/a.md": page("title: zebra"),
  "_people/a.md": page("title: zebra"),
  "_notes/a.md": page("title: zebra"),
  "private/a.txt": "zebra",
  "_talks/My Talk.md": page("title: A talk"),
  "trips/_posts/2024-02-01-kyoto.md": page("title: Kyoto\ncategory: Far East"),
  "files/cv.pdf": "pdf",
};

export const JEKYLL_WITH_ARCHIVES = {
  "_config.yml": `url: https://example.org
permalink: pretty
plugins: [jekyll-archives, jekyll-feed, jekyll-paginate, jekyll-redirect-from]
paginate: 1
paginate_path: /blog/page:num/
feed: { path: atom.xml, categories: [news] }
jekyll-archives:
  enabled: [tags, categories, year]
  layout: none
`,
  "index.md": page("title: Home"),
  "blog/index.html": page("title: Blog", LOOP("paginator.posts")),
  "topics.html": page("title: Topics", LOOP("site.tags")),
  "gone.md": page("published: false\nredirect_to: https://example.com/zebra"),
  "away.md": page("redirect_to: https://example.com/"),
  "rss.xml": page(
    "",
    '<rss version="2.0"><channel><title>{{ site.title }}</title></channel></rss>',
  ),
  "_posts/2024-01-02-a.md": page(
    "tags: [C++, Node.js]\ncategories: news\nredirect_from: [/a, /old/a/]",
  ),
  "_posts/2023-01-02-b.md": page("tag: two words\nlang: ja"),
  "_posts/2023-01-01-c.md": page("title: C"),
};
