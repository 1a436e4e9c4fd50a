// The cookbook's two sites in Chromium, with photos of a phone's size, under a strict
// Content-Security-Policy.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { after, before, test } from "node:test";
import sharp from "sharp";
import { violations } from "../support/axe.js";
import { launch } from "../support/browser.js";
import { seeded } from "../support/random.js";
import { serve } from "../support/serve.js";
import { build, repo, scratch, write } from "../support/site.js";
import { staticServer } from "../support/static-server.js";
import { sendStrictPolicy } from "../support/themed-site.js";

const PHONE = { viewport: { width: 390, height: 844 }, deviceScaleFactor: 3 };
const PAGES = {
  academic: ["", "publications/", "cv/", "projects/"],
  shop: ["", "menu/", "prices/"],
};

/** Soft shapes under a sensor's noise. */
function photo(seed, width, height) {
  const { below } = seeded(seed);
  const noise = (width, height) => [
    Buffer.from(Uint8Array.from({ length: width * height * 3 }, () => below(256))),
    { raw: { width, height, channels: 3 } },
  ];
  const [grain, { raw }] = noise(256, 256);
  const input = grain.map((value) => 116 + (value % 24));
  return sharp(...noise(40, 30))
    .resize(width, height)
    .composite([{ input, raw, tile: true, blend: "overlay" }])
    .jpeg({ quality: 95 })
    .toBuffer();
}

/** The files of the recipe under a heading, with a photo for each that it names. */
async function recipe(heading) {
  const recipes = readFileSync(path.join(repo, "docs/cookbook.md"), "utf8").split("\n## ");
  const text = recipes.find((one) => one.startsWith(heading));
  const blocks = text.matchAll(/^`(\S+)`:\n\n```\w+\n(.*?)^```/gms);
  const files = Object.fromEntries([...blocks].map(([, name, content]) => [name, content]));
  for (const [, name] of text.matchAll(/`(\S+\.jpg)`/g)) files[name] = await photo(1, 1000, 1200);
  return files;
}

let browser;
const hosts = {};
const trip = {};

before(async () => {
  browser = await launch({ webmcp: false });
  for (const n of [1, 2, 3, 4]) trip[`content/trip/${n}.jpg`] = await photo(n, 3264, 2448);
  const sites = {
    academic: {
      ...(await recipe("An academic")),
      ...trip,
      "content/trip/index.md": "![a](1.jpg)\n\n![b](2.jpg)\n\n![c](3.jpg)\n\n![d](4.jpg)",
    },
    shop: {
      ...(await recipe("A shop")),
      "content/prices.md": "---\nrecords: { tool: find_menu }\n---",
    },
  };
  for (const [name, files] of Object.entries(sites)) {
    const host = (hosts[name] = await staticServer({ base: "/repo/" }));
    host.folder = await build(scratch(files), "--strict", "--base-url", host.url);
    sendStrictPolicy(host);
  }
});

after(async () => {
  Object.values(hosts).forEach((host) => host.close());
  await browser?.close();
});

/** Opens a page and loads all its pictures. `bytes` is all that it took, uncompressed. */
async function open(t, url, options) {
  const page = await browser.newPage(options);
  t.after(() => page.close());
  const [responses, logged] = [[], []];
  page.on("response", (response) => responses.push(response));
  page.on("console", (message) => logged.push(message.text()));
  await page.goto(url);
  for (const image of await page.locator("img").all()) {
    await image.scrollIntoViewIfNeeded();
    await image.evaluate((shown) => shown.decode());
  }
  const bodies = await Promise.all(responses.map((response) => response.body()));
  return { page, logged, bytes: Buffer.concat(bodies).length };
}

for (const [name, addresses] of Object.entries(PAGES)) {
  for (const address of addresses) {
    test(`the ${name}'s /${address} is accessible, and fits a phone and a desktop`, async (t) => {
      for (const options of [PHONE, { viewport: { width: 1280, height: 800 } }]) {
        const { page, logged } = await open(t, hosts[name].url + address, options);
        const scrolling = await page.evaluate(() =>
          [document.documentElement, ...document.querySelectorAll(".table")].filter(
            (box) => box.scrollWidth > box.clientWidth,
          ),
        );
        assert.deepEqual([logged, scrolling], [[], []]);
        assert.ok((await page.locator(".records :is(li, tr)").count()) > 0);
        assert.deepEqual(await violations(page), []);
      }
    });
  }
}

test("on a phone, the home page takes under 100 kB, and a post a tenth of its photos", async (t) => {
  const home = await open(t, hosts.academic.url, PHONE);
  assert.ok(home.bytes < 100_000, `${home.bytes}`);
  assert.ok((await home.page.locator(".portrait").boundingBox()).height < 150);
  const { bytes } = await open(t, `${hosts.academic.url}trip/`, PHONE);
  assert.ok(bytes < Buffer.concat(Object.values(trip)).length / 10, `${bytes}`);
});

const isDark = (page) =>
  page.evaluate(() => getComputedStyle(document.body).backgroundColor === "rgb(21, 25, 27)");

test("the switch holds from page to page, and is absent without JavaScript", async (t) => {
  const { page } = await open(t, hosts.shop.url, { colorScheme: "light" });
  const button = page.getByRole("button", { name: "Dark colours" });
  await button.click();
  await page.goto(`${hosts.shop.url}menu/`);
  assert.deepEqual([await isDark(page), await button.getAttribute("aria-pressed")], [true, "true"]);
  await button.click();
  assert.deepEqual(
    [await isDark(page), await page.evaluate(() => localStorage.length)],
    [false, 0],
  );

  const plain = await browser.newPage({ colorScheme: "dark", javaScriptEnabled: false });
  t.after(() => plain.close());
  await plain.goto(`${hosts.shop.url}menu/`);
  assert.deepEqual([await isDark(plain), await plain.getByRole("button").count()], [true, 0]);
  assert.ok(await plain.getByText("€4.20").isVisible());
});

const CONFIG = "base_url: https://example.org/\nlanguages: { ja: }\nmarkdown: { math: mathml }\n";

async function preview(t, files) {
  const root = scratch({ "toolpress.yaml": CONFIG, ...files });
  const server = await serve(root);
  t.after(server.close);
  return { root, url: server.url };
}

test("serve resizes a photo only when it is asked for, as a build does", async (t) => {
  const { root, url } = await preview(t, {
    "content/a.md": "![](a.jpg)",
    "content/a.jpg": await photo(1, 1000, 800),
  });
  assert.equal(existsSync(path.join(root, ".toolpress")), false);
  const response = await fetch(`${url}a.jpg.480w.webp`);
  assert.equal(response.headers.get("content-type"), "image/webp");
  const built = await build(
    scratch({
      "toolpress.yaml": CONFIG,
      "content/a.md": "![](a.jpg)",
      "content/a.jpg": await photo(1, 1000, 800),
    }),
  );
  assert.deepEqual(
    Buffer.from(await response.arrayBuffer()),
    readFileSync(path.join(built, "a.jpg.480w.webp")),
  );
});

test("in serve, records follow their data, and their pictures follow the files", async (t) => {
  const { root, url } = await preview(t, {
    "content/a.md": "---\nrecords: { from: data/d, as: cards }\n---",
    "data/d.csv": "name,photo\nTart,a.jpg\n",
  });
  const { page } = await open(t, `${url}a/`);
  write(root, { "data/d.csv": "name,photo\nCake,a.jpg\n" });
  await page.getByRole("heading", { name: "Cake" }).waitFor();
  for (const width of [700, 600]) {
    write(root, { "static/img/a.jpg": await photo(1, width, 400) });
    await page.locator(`img[srcset$="${width}w"]`).waitFor();
    assert.equal((await fetch(`${url}img/a.jpg.${width}w.webp`)).status, 200);
  }
});

test("each language has its 404 page, keeps a search, and shows no agent's error", async (t) => {
  const { url } = await preview(t, { "content/a.md": "Tides", "content/a.ja.md": "Tides 潮" });
  const missing = await fetch(`${url}ja/no/such/page/`);
  assert.equal(missing.status, 404);
  assert.match(await missing.text(), /<html lang="ja"/);
  assert.match(await (await fetch(`${url}nothing`)).text(), /<html lang="en"/);

  const { page } = await open(t, `${url}search/`);
  await page.getByRole("searchbox").fill("tides");
  await page.getByText("1 result").waitFor();
  await page.getByRole("link", { name: "日本語" }).click();
  await page.locator(".results a[href='/ja/a/']").waitFor();
  await page.getByRole("searchbox").fill("x".repeat(600));
  await page.getByText("この条件では検索できません").waitFor();
});

test("a long formula in a line scrolls on a phone, and stays on that line's baseline", async (t) => {
  const long = Array.from({ length: 20 }, (_, n) => `x_{${n}}`).join(" + ");
  const { url } = await preview(t, {
    "content/a.md": `So $x$ $x + \\mathrm{a} + \\mathrm{b} + \\mathrm{c}$\n\n$${long}$`,
  });
  const { page } = await open(t, `${url}a/`, PHONE);
  const [plain, scrollable] = await page
    .locator("p:has(.math) math mi:first-child")
    .evaluateAll((letters) => letters.map((letter) => letter.getBoundingClientRect().bottom));
  assert.ok(Math.abs(plain - scrollable) < 1, `${plain} ${scrollable}`);
  const scrolled = await page
    .locator(".math")
    .last()
    .evaluate((box) => ((box.scrollLeft = 9999), box.scrollLeft));
  assert.ok(scrolled > 100);
  assert.deepEqual(await violations(page), []);
});
