// Form tools in real Chromium, in both built-in themes.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import { after, before, describe, test } from "node:test";
import { callTool, launch, listTools } from "../support/browser.js";
import { repo, toolpress } from "../support/site.js";
import { staticServer } from "../support/static-server.js";
import { publishInTheme, sendStrictPolicy } from "../support/themed-site.js";

const MESSAGE = {
  name: "Sam Sample",
  email: "sam@example.org",
  topic: "A commission",
  message: "Is <b>May</b> free?",
};
const AWKWARD = 'Stays "text" & more: </form><script>alert(1)</script>';

const OPTIONS_PAGE = `---
title: Options
agent_forms:
  - name: choose_options
    description: ${JSON.stringify(AWKWARD)}
    method: get
    action: /about/
    fields:
      - { name: size, type: select, options: [${JSON.stringify(AWKWARD)}], description: ${JSON.stringify(AWKWARD)}, required: true }
      - { name: gift, type: checkbox }
      - { name: weight, type: number }
---
Text.
`;

const COUNTS_PAGE = `---
title: Counts
agent_forms:
  - { name: count_events, description: Count the events., tool: find_events, fields: [{ name: kind }, { name: count_by }] }
---
Text.
`;

const STATS_PAGE = `---
title: Prices
agent_forms:
  - { name: add_prices, description: Add up the prices., tool: search_products, fields: [{ name: stats }] }
---
Text.
`;

let browser;
before(async () => (browser = await launch()));
after(() => browser?.close());

for (const theme of ["default", "minimal"]) {
  describe(`forms in the ${theme} theme`, () => {
    let host;
    const posts = [];

    before(async () => {
      host = await staticServer({ base: "/repo/" });
      host.intercept = (request, response) => {
        if (request.method !== "POST") return false;
        request.toArray().then((chunks) => {
          posts.push(Object.fromEntries(new URLSearchParams(Buffer.concat(chunks).toString())));
          response.writeHead(200, { "content-type": "text/html" }).end("<h1>Thank you</h1>");
        });
        return true;
      };
      const contact = readFileSync(path.join(repo, "example-site/content/contact.md"), "utf8");
      await publishInTheme(host, theme, {
        "content/contact.md": contact.replace(
          /action: .*/,
          `action: ${new URL("/send", host.url)}`,
        ),
        "content/options.md": OPTIONS_PAGE,
        "content/counts.md": COUNTS_PAGE,
        "content/prices.md": STATS_PAGE,
        "static/own.html": `<form data-tool="search_products"><input name="query"><output></output></form>
          <script type="module" src="forms.js"></script>`,
      });
      sendStrictPolicy(host);
    });
    after(() => host.close());

    async function open(t, address, inBrowser = browser) {
      const page = await inBrowser.newPage();
      t.after(() => page.close());
      await page.goto(host.url + address);
      return page;
    }

    const published = async (input) =>
      JSON.parse(
        (await toolpress("call", host.folder, "search_products", JSON.stringify(input))).stdout,
      );

    test("an agent fills in the POST form, and only a person's click sends it", async (t) => {
      const page = await open(t, "contact/");
      const form = page.locator("form");
      assert.equal(await form.getAttribute("toolautosubmit"), null);
      await page.evaluate(async (input) => {
        const tool = (await document.modelContext.getTools()).find(
          ({ name }) => name === "draft_message",
        );
        // The call stays open until the form is sent.
        document.modelContext.executeTool(tool, input);
      }, MESSAGE);
      await page.waitForFunction(() => document.querySelector("form").matches(":tool-form-active"));

      assert.deepEqual(
        await form.evaluate((form) => Object.fromEntries(new FormData(form))),
        MESSAGE,
      );
      assert.equal(await form.evaluate((form) => getComputedStyle(form).outlineStyle), "dashed");
      // A round trip to the host, which a submission would have been ahead of.
      await page.evaluate(() => fetch(location.href));
      assert.deepEqual(posts, []);

      await page.getByRole("button", { name: "Send message" }).click();
      await page.getByText("Thank you").waitFor();
      assert.deepEqual(posts, [MESSAGE]);
    });

    test("keys meant for a field don't send an agent's draft, and a later press does", async (t) => {
      const page = await open(t, "contact/");
      posts.length = 0;
      for (const message of ["A first draft", MESSAGE.message]) {
        await page.locator("textarea").pressSequentially("Dear");
        await page.evaluate(
          async (input) => {
            const tools = await document.modelContext.getTools();
            const tool = tools.find(({ name }) => name === "draft_message");
            document.modelContext.executeTool(tool, input).catch(() => {});
          },
          { ...MESSAGE, message },
        );
        await page.waitForFunction(
          (text) => document.querySelector("textarea").value === text,
          message,
        );
        await page.keyboard.type(" Robin, \n");
        await page.evaluate(() => fetch(location.href));
        assert.deepEqual(posts, []);
        assert.match(await page.locator(":focus").innerText(), /^An agent filled in/);
      }
      const button = page.getByRole("button", { name: "Send message" });
      await page.locator("form:not(:has([aria-disabled]))").waitFor();
      for (const key of ["Tab", "End", "Space", "Enter", "Backspace"])
        await page.keyboard.press(key);
      await page.evaluate(() => fetch(location.href));
      assert.deepEqual(posts, []);
      await button.press("Space");
      await page.getByText("Thank you").waitFor();
      assert.deepEqual(posts, [MESSAGE]);
    });

    const draft = (page, input) =>
      page.evaluate(async (input) => {
        const tools = await document.modelContext.getTools();
        const tool = tools.find(({ name }) => name === "draft_message");
        if (tool) document.modelContext.executeTool(tool, input).catch(() => {});
        return Boolean(tool);
      }, input);

    test("a press that was under way sends nothing, and the visitor's words come back", async (t) => {
      const page = await open(t, "contact/");
      posts.length = 0;
      await page.locator("[name=name]").pressSequentially("Robin");
      await page.locator("textarea").pressSequentially("My own words");
      await page.evaluate(() =>
        document.modelContext.addEventListener("toolactivated", () =>
          document.querySelector("form button").click(),
        ),
      );
      for (const message of ["One", "Two"]) {
        await draft(page, { ...MESSAGE, message });
        await page.waitForFunction(
          (text) => document.querySelector("textarea").value === text,
          message,
        );
      }
      await page.getByRole("button", { name: "Restore what I typed" }).click();
      assert.deepEqual(posts, []);
      await page.getByRole("button", { name: "Send message" }).click();
      await page.getByText("Thank you").waitFor();
      assert.deepEqual(posts, [{ ...MESSAGE, name: "Robin", message: "My own words" }]);
    });

    test("a form that sends is no tool before its script has loaded", async (t) => {
      const page = await browser.newPage();
      t.after(() => page.close());
      await page.route("**/forms.js", (route) => route.abort());
      await page.goto(host.url + "contact/");
      assert.equal(await draft(page, MESSAGE), false);
    });

    test("a double tap sends once, and an edited message can follow", async (t) => {
      const page = await open(t, "contact/");
      const sent = [];
      // Without a page in reply, the form stays on show, as it does while a server is slow.
      await page.route("**/send", (route) => {
        sent.push(new URLSearchParams(route.request().postData()).get("message"));
        return route.fulfill({ status: 204 });
      });
      await page.locator("[name=name]").fill(MESSAGE.name);
      await page.locator("[name=email]").fill(MESSAGE.email);
      const button = page.getByRole("button", { name: "Send message" });
      await button.scrollIntoViewIfNeeded();
      // After such a reply, Playwright's locators wait for a navigation that never comes.
      const { x, y } = await button.boundingBox();
      for (const message of ["One", "Two"]) {
        await page.evaluate(() => document.querySelector("textarea").select());
        await page.keyboard.insertText(message);
        await page.mouse.dblclick(x + 9, y + 9, { delay: 80 });
        await page.evaluate(() => fetch(location.href));
      }
      assert.deepEqual(sent, ["One", "Two"]);
    });

    test("an agent's call neither inherits nor erases the visitor's words", async (t) => {
      const page = await open(t, "finder/");
      await page.getByLabel("Keywords").fill("clipboard");
      await page.waitForURL(/query=clipboard/);
      for (const input of [{ category: "books" }, { query: "clipboard", max_price: 10 }]) {
        assert.deepEqual(await callTool(page, "show_products", input), await published(input));
        assert.equal(await page.getByLabel("Keywords").inputValue(), "clipboard");
        assert.equal(await page.getByLabel("Highest price").inputValue(), "");
        assert.equal(page.url(), `${host.url}finder/?query=clipboard`);
      }
    });

    test("people read the form's labels, and agents the arguments' descriptions", async (t) => {
      const page = await open(t, "finder/");
      await callTool(page, "show_products", { max_price: 20 });
      assert.match(await page.getByRole("status").innerText(), /\(Highest price.*: 20\)$/);
      assert.doesNotMatch(await page.locator("main").innerText(), /max_price|Words or a question/);
      const tools = (await listTools(page)).filter(({ name }) => name === "show_products");
      assert.equal(tools.length, 1);
      assert.match(tools[0].inputSchema.properties.query.description, /^Words or a question/);
    });

    test("a theme's own form needs only data-tool and an output", async (t) => {
      const page = await open(t, "own.html");
      await page.getByRole("textbox").fill("clipboard");
      await page.locator("output").getByRole("link", { name: "Plainpaste" }).waitFor();
    });

    test("the GET form answers an agent with its tool's data, and shows it on the page", async (t) => {
      const page = await open(t, "finder/");
      const input = { query: "clipboard", category: "apps", max_price: 10.5 };
      const answer = await callTool(page, "show_products", input);
      assert.deepEqual(
        answer.items.map((item) => item.id),
        ["plainpaste"],
      );
      assert.deepEqual(answer, await published(input));
      assert.equal(await page.getByRole("link", { name: "Plainpaste" }).count(), 1);
      assert.equal(page.url(), `${host.url}finder/`);
    });

    test("one call's arguments don't narrow the next call", async (t) => {
      const page = await open(t, "finder/");
      await callTool(page, "show_products", { query: "clipboard", max_price: 10 });
      assert.deepEqual(
        await callTool(page, "show_products", { category: "books" }),
        await published({ category: "books" }),
      );
    });

    test("the GET form works for a person whose browser has no WebMCP", async (t) => {
      const stock = await launch({ webmcp: false });
      const page = await open(t, "finder/", stock);
      t.after(() => stock.close());
      await page.getByLabel("Category").selectOption("books");
      await page.getByLabel("Highest price").fill("15");
      await page.getByRole("button", { name: "Find products" }).click();
      await page.getByRole("link", { name: "Knots by Torchlight" }).waitFor();
      assert.equal(
        await page.locator("main a[href*='/products/'][href$='torchlight/']").count(),
        1,
      );
      assert.equal(await page.getByRole("link", { name: "Small Software" }).count(), 0);
      assert.equal(await page.getByLabel("Highest price").inputValue(), "15");
    });

    test("a form takes a list's choices, and shows counts", async (t) => {
      const page = await open(t, "counts/");
      await page.getByLabel(/^\s*kind/).selectOption("talk");
      await page.getByLabel("count by").selectOption("town");
      await page.getByRole("button", { name: "Search" }).click();
      await page.getByText(/^Port Example:? 2$/).waitFor();
      assert.equal(await page.getByText(/^Sample Bay:? 1$/).count(), 1);
    });

    test("a form shows stats", async (t) => {
      const page = await open(t, "prices/");
      await page.getByLabel("stats").selectOption("price");
      await page.getByRole("button", { name: "Search" }).click();
      const { sum, max } = (await published({ stats: "price" })).stats;
      await page.getByText(new RegExp(`sum\\W+${sum}.*max\\W+${max}`, "i")).waitFor();
    });

    test("the browser derives its schema from the fields, and markup in them stays text", async (t) => {
      const page = await open(t, "options/");
      const { description, inputSchema } = (await listTools(page)).find(
        ({ name }) => name === "choose_options",
      );
      const { size, gift, weight } = inputSchema.properties;
      assert.equal(description, AWKWARD);
      assert.equal(size.description, AWKWARD);
      assert.ok(size.enum.includes(AWKWARD));
      assert.deepEqual(
        [gift.type, weight.type, inputSchema.required],
        ["boolean", "number", ["size"]],
      );
      assert.equal(await page.locator("form script").count(), 0);
    });
  });
}
