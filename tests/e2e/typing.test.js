// The search page and the finder while a person types, follows a result and comes back.
import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { STOCK_BROWSERS } from "../support/browser.js";
import { staticServer } from "../support/static-server.js";
import { publishInTheme } from "../support/themed-site.js";

const SLIP = { "content/slip.md": "---\ntitle: A slip\n---\nOnce I wrote narw." };
const NARWHAL = { "content/narwhal.md": "---\ntitle: Narwhals\n---\nThey dive." };
const WALRUSES = Object.fromEntries(
  Array.from({ length: 14 }, (_, n) => [
    `content/blog/walrus-${n}.md`,
    `---\ntitle: Walrus ${n}\n---\nA walrus.\n\n## Tusks\n\nIts ivory is number ${n}.`,
  ]),
);

let browser;
const hosts = {};

before(async () => {
  for (const theme of ["default", "minimal"]) {
    const host = (hosts[theme] = await staticServer({ base: "/repo/" }));
    await publishInTheme(host, theme, { ...WALRUSES, ...SLIP, ...NARWHAL });
  }
});

after(() => Object.values(hosts).forEach((host) => host.close()));

async function open(t, url) {
  const page = await browser.newPage({ viewport: { width: 800, height: 500 } });
  t.after(() => page.close());
  await page.goto(url);
  return page;
}

const status = (page, text) => page.getByRole("status").filter({ hasText: text }).waitFor();
const link = (page, name) => page.getByRole("link", { name });

for (const [theme, name] of [
  ["default", "Chromium"],
  ["minimal", "Chromium"],
  ["default", "Firefox"],
]) {
  describe(`the ${theme} theme in ${name}`, () => {
    before(async () => (browser = await STOCK_BROWSERS[name]()));
    after(() => browser?.close());
    const searchPage = (t) => open(t, `${hosts[theme].url}search/`);

    test("results come from the second letter on", async (t) => {
      const page = await searchPage(t);
      const requests = [];
      page.on("request", (request) => requests.push(request.url()));
      await page.clock.install();
      await page.getByRole("searchbox").pressSequentially("c");
      await page.clock.runFor(1000);
      assert.ok(!requests.some((url) => url.includes("/agent/")));

      await page.getByRole("searchbox").pressSequentially("l");
      await status(page, /showing results for “?cl/i);
      await page.getByRole("searchbox").pressSequentially("ipb");
      await status(page, /showing results for “?clipboard/i);
      assert.equal(await link(page, "A clipboard that forgets").count(), 1);
    });

    test("the last word is completed though a page has it, until Enter", async (t) => {
      const page = await searchPage(t);
      await page.getByRole("searchbox").pressSequentially("narw");
      await status(page, /^2 /);
      assert.equal(await link(page, "Narwhals").count(), 1);
      await page.keyboard.press("Enter");
      await status(page, /^1 /);
      assert.equal(await link(page, "A slip").count(), 1);
    });

    test("a slip finds the page, and the status names the word used", async (t) => {
      const page = await searchPage(t);
      await page.getByRole("searchbox").fill("clipbaord");
      await status(page, /showing results for “?clipboard/i);
      assert.equal(await link(page, "A clipboard that forgets").count(), 1);
    });

    test("a result links to its section", async (t) => {
      const page = await searchPage(t);
      await page.getByRole("searchbox").fill("ivory 13");
      await link(page, "Tusks").first().click();
      await page.waitForURL(`${hosts[theme].url}blog/walrus-13/#tusks`);
      assert.match(await page.locator(":target").innerText(), /Tusks/);
    });

    test("a sign shows while the index loads", async (t) => {
      const page = await searchPage(t);
      const { promise: isSeen, resolve: see } = Promise.withResolvers();
      await page.route("**/terms-*", (route) => isSeen.then(() => route.continue()));
      await page.getByRole("searchbox").fill("walrus");
      await status(page, "Searching…");
      see();
      await status(page, /^14 /);
    });

    test("the finder keeps its query and filters in the address, and reads them there", async (t) => {
      const page = await open(t, `${hosts[theme].url}finder/`);
      await page.getByLabel("Category").selectOption("books");
      await page.getByLabel("Keywords").fill("torchl");
      await page.waitForURL(/query=torchl/);
      assert.equal(new URL(page.url()).searchParams.get("category"), "books");

      const shared = await open(t, page.url());
      await status(shared, /showing results for “?torchlight/i);
      assert.equal(await link(shared, "Knots by Torchlight").count(), 1);
      assert.equal(await shared.getByLabel("Category").inputValue(), "books");
    });

    test("Back shows the query and its results again", async (t) => {
      const page = await searchPage(t);
      await page.getByRole("searchbox").fill("walrus 3");
      await link(page, "Walrus 3").click();
      await page.waitForURL(/walrus-3/);
      await page.goBack();
      await link(page, "Walrus 3").waitFor();
      assert.equal(await page.getByRole("searchbox").inputValue(), "walrus 3");
    });

    test("Back keeps the further results, the scroll position and the focus", async (t) => {
      const page = await open(t, `${hosts[theme].url}search/?q=walrus`);
      await page.getByRole("button", { name: "More results" }).click();
      const thirteenth = page.locator(".results h2 a").nth(12);
      await thirteenth.scrollIntoViewIfNeeded();
      const [title, top] = [await thirteenth.innerText(), await page.evaluate(() => scrollY)];
      assert.ok(top > 500);
      await thirteenth.click();
      await page.waitForURL(/walrus-\d/);

      await page.goBack();
      await page.waitForFunction((wanted) => scrollY === wanted, top);
      assert.equal(await page.locator(".results li").count(), 14);
      assert.equal(await page.locator(":focus").innerText(), title);
    });

    test("says so when the search can't be loaded", async (t) => {
      const page = await searchPage(t);
      const errors = [];
      page.on("pageerror", (error) => errors.push(error));
      hosts[theme].intercept = (request) => request.url.includes("/agent/") && request.destroy();
      t.after(() => (hosts[theme].intercept = undefined));
      await page.getByRole("searchbox").fill("walrus");
      await status(page, "could not be loaded");
      assert.deepEqual(errors, []);
    });
  });
}
