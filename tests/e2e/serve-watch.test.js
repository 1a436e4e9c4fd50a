// What makes the dev server rebuild, and what it serves meanwhile.
import assert from "node:assert/strict";
import { copyFileSync, mkdirSync, readFileSync, renameSync, rmSync, symlinkSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { devSite, eventually } from "../support/dev-site.js";
import { build, repo, scratch, write } from "../support/site.js";

const config = (title) => `title: ${title}\nbase_url: https://example.org/\n`;
const SITE = {
  "toolpress.yaml": config("First"),
  "content/a.md": "Alpha.\n",
  "content/b.md": "Beta.\n",
};

/** Saves as careful editors do: the new text goes to another name, which then replaces the file. */
function saveByRename(site, name, text) {
  site.write({ "saving.tmp": text });
  renameSync(path.join(site.root, "saving.tmp"), path.join(site.root, name));
}

/**
 * Makes a change, and gives the cause of each rebuild that followed. Events arrive in order, so
 * once a later marker has been rebuilt, there are no more to come. That is a new folder, which
 * is a single event.
 */
async function rebuildsOf(site, change) {
  const before = site.rebuilds().length;
  const causes = () =>
    site
      .rebuilds()
      .slice(before)
      .map((line) => line.split(" after ")[1]);
  await change();
  const marker = `content/mark-${before}`;
  mkdirSync(path.join(site.root, marker));
  await eventually(() => assert.ok(causes().includes(marker), site.stderr()));
  return causes().filter((cause) => cause !== marker);
}

const isGone = (site, page) =>
  eventually(async () => assert.equal((await site.get(page)).status, 404));

test("each real change is rebuilt, and nothing else is", async (t) => {
  const site = await devSite(t, SITE);
  const inSite = (name) => path.join(site.root, name);
  // One save is several events, and on a busy machine each may get a rebuild of its own.
  const rebuilds = (name, source, change) =>
    t.test(name, async () =>
      assert.deepEqual(new Set(await rebuildsOf(site, change)), new Set([source])),
    );

  for (const title of ["Second", "Third"]) {
    await rebuilds(`the config saved by rename: ${title}`, "toolpress.yaml", () => {
      saveByRename(site, "toolpress.yaml", config(title));
      return site.shows("/", title);
    });
  }
  await rebuilds("a new folder", "content/new", () => {
    site.write({ "staged/deep/c.md": "Gamma.\n" });
    renameSync(inSite("staged"), inSite("content/new"));
    return site.shows("/new/deep/c/", "Gamma.");
  });
  await rebuilds("a file in that folder", "content/new/deep/c.md", () => {
    saveByRename(site, "content/new/deep/c.md", "Delta.\n");
    return site.shows("/new/deep/c/", "Delta.");
  });
  await rebuilds("a deleted file", "content/b.md", () => {
    rmSync(inSite("content/b.md"));
    return isGone(site, "/b/");
  });

  await t.test("editors' own files are none", async () => {
    const litter = [
      ".a.md.swp",
      ".a.md.swx",
      "a.md~",
      "#a.md#",
      "4913",
      ".DS_Store",
      "a.md___jb_tmp___",
    ].map((name) => `content/${name}`);
    const causes = await rebuildsOf(site, () => {
      litter.forEach((name) => site.write({ [name]: "litter" }));
      symlinkSync("user@host.1234", inSite("content/.#a.md"));
      litter.slice(0, 4).forEach((name) => rmSync(inSite(name)));
    });
    assert.deepEqual(causes, []);
  });

  await t.test("builds into the site's own folder are none", async () => {
    const causes = await rebuildsOf(site, async () => {
      await build(site.root);
      await build(site.root, "--out", inSite("dist"));
    });
    assert.deepEqual(causes, []);
  });
});

test("changes that arrive together share their rebuilds", async (t) => {
  const site = await devSite(t, SITE);
  const saves = 50;
  const causes = await rebuildsOf(site, () => {
    // While the server is stopped the events queue up, however slowly this test writes.
    process.kill(site.pid, "SIGSTOP");
    try {
      for (let n = 1; n <= saves; n++) site.write({ [`content/post-${n}.md`]: "Saved.\n" });
    } finally {
      process.kill(site.pid, "SIGCONT");
    }
    return site.shows(`/post-${saves}/`, "Saved.");
  });
  assert.ok(causes.length >= 1 && causes.length < saves / 2, causes.join("\n"));
});

test("a source folder stays watched when it is new, replaced or renamed", async (t) => {
  const site = await devSite(t, SITE);
  const inSite = (name) => path.join(site.root, name);
  const follows = async (file, url) => {
    for (const text of ["created", "edited"]) {
      site.write({ [file]: text });
      await site.shows(url, text);
    }
  };
  await follows("static/files/note.txt", "/files/note.txt");

  rmSync(inSite("static"), { recursive: true });
  await follows("static/files/note.txt", "/files/note.txt");

  renameSync(inSite("static/files"), inSite("static/moved"));
  await isGone(site, "/files/note.txt");
  await follows("static/moved/note.txt", "/moved/note.txt");

  renameSync(inSite("static"), inSite("static-old"));
  await follows("static/moved/note.txt", "/moved/note.txt");
});

test("a page that is a link to a file elsewhere in the site follows that file", async (t) => {
  const site = await devSite(t, { ...SITE, "README.md": "Before.\n" });
  symlinkSync("../README.md", path.join(site.root, "content/readme.md"));
  await site.shows("/readme/", "Before.");
  site.write({ "README.md": "After.\n" });
  await site.shows("/readme/", "After.");
});

test("a folder that is linked in while serving is watched, with its own links", async (t) => {
  const site = await devSite(t, {
    ...SITE,
    "toolpress.yaml": `${config("First")}allow: [outside-symlink]`,
    "notes/n.md": "Near.",
  });
  const far = scratch({ "posts/deep/p.md": "Far.", "more/m.md": "Farther.", "data/d.json": "1" });
  symlinkSync("../notes", path.join(site.root, "content/near"));
  symlinkSync(path.join(far, "posts"), path.join(site.root, "content/far"));
  symlinkSync(path.join(far, "more"), path.join(site.root, "static"));
  await site.shows("/m.md", "Farther.");
  await site.shows("/far/deep/p/", "Far.");

  site.write({ "notes/n.md": "Edited." });
  await site.shows("/near/n/", "Edited.");
  write(far, { "posts/deep/p.md": "Edited." });
  await site.shows("/far/deep/p/", "Edited.");
  write(far, { "more/m.md": "Edited." });
  await site.shows("/m.md", "Edited.");

  symlinkSync("../data", path.join(far, "posts/inner"));
  await site.shows("/far/inner/d.json", "1");
  write(far, { "data/d.json": "2" });
  await site.shows("/far/inner/d.json", "2");

  rmSync(path.join(far, "more"), { recursive: true });
  await isGone(site, "/m.md");
  for (const text of ["Anew.", "Again."]) {
    write(far, { "more/m.md": text });
    await site.shows("/m.md", text);
  }
});

test("a request during a rebuild gets the old page or the new one", async (t) => {
  const site = await devSite(t, { ...SITE, "content/a.md": "Version 0.\n" });
  let [saved, isDone] = [0, false];
  const read = async () => {
    const seen = new Set();
    while (!isDone) {
      const { status, text } = await site.get("/a/");
      assert.equal(status, 200);
      const version = Number(text.match(/<p>Version (\d+)\.<\/p>[^]*<\/html>/)[1]);
      assert.ok(version <= saved && [...seen].every((earlier) => earlier <= version));
      seen.add(version);
    }
    return seen;
  };
  const edit = async () => {
    while (saved < 15) {
      saveByRename(site, "content/a.md", `Version ${++saved}.\n`);
      await site.shows("/a/", `Version ${saved}.`);
    }
  };
  const [seen] = await Promise.all([read(), read(), edit().finally(() => (isDone = true))]);
  assert.ok(seen.size > 1, "the reader ran while the site changed");
});

test("a failed build keeps the last good site up, and the next save recovers", async (t) => {
  const site = await devSite(t, SITE);
  site.write({ "templates/page.html": "{{ page.title " });
  await eventually(() =>
    assert.match(site.stderr(), /error: [^]*templates\/page\.html:1[^]*^Build failed/m),
  );
  await site.shows("/a/", "Alpha.");
  site.write({ "templates/page.html": "<h1>Mended {{ page.title }}</h1>" });
  await site.shows("/a/", "Mended a");
});

test("a site that is broken from the start is served once it is mended", async (t) => {
  const site = await devSite(t, { ...SITE, "data/broken.yaml": "a: [" });
  const { status, text } = await site.get("/a/");
  assert.equal(status, 503);
  assert.match(text, /data\/broken\.yaml/);
  site.write({ "data/broken.yaml": "a: []" });
  await site.shows("/a/", "Alpha.");
});

test("a workbook is followed through a spreadsheet program's way of saving", async (t) => {
  const [walks, menu] = ["docs/walks.xlsx", "tests/workbooks/menu.xlsx"].map((name) =>
    path.join(repo, name),
  );
  const site = await devSite(t, {
    ...SITE,
    "data/d.xlsx": readFileSync(walks),
    "data/agent_tools.yaml":
      "- { name: list_rows, description: List what the workbook has., from: data/d }",
  });
  const inData = (name) => path.join(site.root, "data", name);
  const locks = await rebuildsOf(site, () =>
    site.write({ "data/~$d.xlsx": "owner", "data/.~lock.d.xlsx#": "owner" }),
  );
  assert.deepEqual(locks, []);
  // Excel writes a file of a random name, moves the old one aside, and then renames the new one.
  copyFileSync(menu, inData("5C1A7E00"));
  renameSync(inData("d.xlsx"), inData("9B2F41D3.tmp"));
  renameSync(inData("5C1A7E00"), inData("d.xlsx"));
  rmSync(inData("9B2F41D3.tmp"));
  await site.shows("/agent/tools/list_rows.json", "Curry");
  // LibreOffice renames its new file over the old one.
  copyFileSync(walks, inData("lu4711abc.tmp"));
  renameSync(inData("lu4711abc.tmp"), inData("d.xlsx"));
  await site.shows("/agent/tools/list_rows.json", "Mill Loop");
});
