// What the dev server shows of the pages that won't be public.
import assert from "node:assert/strict";
import { test } from "node:test";
import { violations } from "../support/axe.js";
import { launch } from "../support/browser.js";
import { devSite } from "../support/dev-site.js";

const page = (front) => `---\n${front}\n---\nWords.\n`;
const SITE = {
  "toolpress.yaml": "base_url: https://example.org/\nschedule: true\n",
  "content/open.md": "Open.",
  "content/later.md": page("draft: true"),
  "content/diary.md": page("private: true"),
  "content/quiet.md": page("agents: false"),
  "static/prod.env": "A=1",
};

test("a page says why it won't be public, and the inspector lists it", async (t) => {
  const site = await devSite(t, SITE);
  const browser = await launch();
  t.after(() => browser.close());
  const tab = await browser.newPage();
  for (const [address, status, words] of [
    ["/later/", 404, /Held back[^]*draft: true[^]*serve --drafts/],
    ["/diary", 404, /private: true[^]*public: \[content\/diary.md\]/],
    ["/prod.env", 404, /hold passwords/],
    ["/quiet/", 200, /^Hidden from agents: agents: false[^]*Words/],
  ]) {
    assert.equal((await tab.goto(site.origin + address)).status(), status);
    assert.match(await tab.locator("body").innerText(), words);
    assert.deepEqual(await violations(tab), []);
  }
  assert.doesNotMatch((await site.get("/open/")).text, /toolpress-notice/);
  assert.match(site.stdout(), /content\/diary.md: `private: true` \(a guess/);

  await tab.goto(`${site.origin}/__toolpress/`);
  await tab.getByText("Withheld: 4 things").click();
  assert.match(await tab.locator("#withheld").innerText(), /content\/quiet.md hidden from agents/);
});

test("with --drafts, a draft is shown and marked", async (t) => {
  const site = await devSite(t, SITE, "--drafts");
  await site.shows("/later/", "<mark>Not published: draft: true</mark>");
});

test("a scheduled post appears when it is due", async (t) => {
  const site = await devSite(t, SITE);
  const due = Date.now() + 3000;
  site.write({ "content/news.md": page(`date: ${new Date(due).toISOString()}`) });
  await site.shows("/news/", "Words.");
  assert.ok(Date.now() >= due);
});
