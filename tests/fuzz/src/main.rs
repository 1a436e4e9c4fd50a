//! Fuzzes the parser that `PARSER` names. `run` builds and starts this.
#![no_main]

use std::sync::LazyLock;

use toolpress::fuzzing;

static PARSER: LazyLock<fn(&[u8])> = LazyLock::new(|| match std::env::var("PARSER").as_deref() {
    Ok("front-matter") => fuzzing::front_matter,
    Ok("token") => fuzzing::token,
    Ok("index") => fuzzing::index_file,
    Ok("arguments") => fuzzing::arguments,
    Ok("query") => fuzzing::query,
    Ok("shortcodes") => fuzzing::shortcodes,
    Ok("site") => fuzzing::site,
    Ok("html") => fuzzing::html,
    Ok("values") => fuzzing::values,
    Ok("pruning") => fuzzing::pruning,
    other => panic!("no such parser: {other:?}"),
});

/// Starts the corpus off with input that gets deep into the parser.
fn seed() {
    let corpus = std::path::PathBuf::from(std::env::var("CORPUS").expect("CORPUS names a folder"));
    let page = "---\ntitle: A\ntags: [b]\naliases: /c/\nimage: d.png\nagent_tools: [{ name: e, description: E., from: page, fields: [title, text] }]\nagent_forms: [{ name: f, description: F., tool: find, fields: [{ name: query }] }]\n---\n# G\n\n[h](a.md)\n\n```\ni\n```\n";
    let more = "- { name: all, description: All., from: [data/things], fields: [id, price], where: { price: { gte: 1 } }, types: { day: date }, sort: -price, examples: [{}] }\n- { name: j, description: J., from: \"data/things#/*\", join: { o: { from: data/things, by: id, many: true } }, fields: [id, { n: o.length }, o.day], show: [id], sorts: [id], count_by: [o.day.year], filters: { id: { many: any, static: true } } }\n";
    let site = format!(
        "{}{more}\u{c}{}\u{c}{page}",
        fuzzing::TOOLS,
        fuzzing::THINGS
    );
    let texts = [
        &site,
        r#"<!doctype html><html lang=en><head><meta charset=utf-8><title>A | B</title><base href=/repo/><script type="application/ld+json">{"headline":"A"}</script></head><body><nav>c</nav><main><h1>A</h1><time datetime=2026-01-01>1 Jan 2026</time><!-- d --><ul><li><a href=b.html>B</a></ul><p>A paragraph about trains<table><tr><td>1<td><pre><code class=language-c>e</code></pre></table><form toolname=f></form></main>"#,
        "---\ntitle: &a 1.10\ndate: 2026-03-01 9:05 +0900\ntags: [a, *a]\nx: {<<: {b: 1}}\n---\n# T {#t}\n\n[a](b) ![c][d] <a href=e><!-- f -->\n\n[d]: /g\n",
        "+++\ntitle = \"a\"\n+++\n| a |\n|---|\n| $b$ |\n\n```c\nx\n```\n",
        "{{< note 1 b=\"c\" >}}d{{% x /%}}{{< /note >}} {{</* e */>}} {{< ref \"a#f\" >}} {{< highlight c >}}\ng\n{{< /highlight >}} {{< figure src=h.png >}}",
        "{% note(a=1) %}{{ b(c='d') }}{% end %} {% raw %}{{ e }}{% endraw %} {% if f %}{% include g.html %}{% endif %} {{ site.url | append: '/h' }}{: .i}",
        "**「あ」**を $\\frac{a}{b}$ \\(c\\) [[a#d|e]] :tada: https://f.example/ [^g]\n\n[^g]: <sup>h</sup>\n",
        "\"a paragraph about\" trians 新幹線 c++",
        "sep=;\nid;price\n007;\"1,5\"\n",
        r#"{"origin":"https://example.org:443","feature":"WebMCP","expiry":1800000000,"isSubdomain":true}"#,
        r#"{"query":"running 新幹線","max":"20","day":"2026-01","page":2,"sold":"TRUE"}"#,
        r#"{"at":"2026-04-02T10:00","open":"Tue 16:30","day":"Mon","most":"¥900","longest":"1:00:00","since":"2020-05","priced":true,"tags":["a","b"],"fields":["name","price"],"sort":"-length","limit":2}"#,
        r#"{"stats":"length","count_by":"days","at":"now","open":"today","query":"room"}"#,
        "¥1,200\n1200円\n１２００\n時価\n-¥5万",
        "9,50 €\n1.200,00 €\n3-4 €",
        "2026/4/1(水)\n令和8年4月1日\n13/4/2026 9:30pm\nJune 2019\n1-3 May 2026",
        "Mon-Fri 9am-5pm; Sat 10:00-12:00\n月〜金 10時〜18時半\n24/7\nclosed",
        "52:05\n1:48:30\n1h 5m\n90 min",
        "<main><div role=tablist><a role=tab aria-controls=p>a</a></div><div role=tabpanel id=p hidden>b\u{c}</div><table><tr><td><b>c</table><details><summary>d</summary><pre><code>e</code></pre></details><math><mi>f</mi></math></main>",
        "# A\n\n<div style=\"display:none\">\n\n- b[^c] \u{c}\n\n</div>\n\n> ![d](e) `f` <!-- g -->\n\n[^c]: <span>h</span>\n",
        "2026-03-01 2:10:05.5 pm +09:00[Asia/Tokyo]",
        r#"{"id":"https://example.org/repo/a/index.md#x","part":2}"#,
    ];
    let samples = texts
        .map(|text| text.as_bytes().to_vec())
        .into_iter()
        .chain(fuzzing::index_samples().into_iter().map(Vec::from));
    for (number, sample) in samples.enumerate() {
        std::fs::write(corpus.join(format!("seed-{number}")), sample)
            .expect("the corpus is writable");
    }
}

libfuzzer_sys::fuzz_target!(init: seed(), |bytes: &[u8]| PARSER(bytes));
