// Pages of other sites that call the MCP endpoint: real Chromium, and workerd over HTTPS.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { launch } from "../support/browser.js";
import { edgeSite } from "../support/endpoints.js";
import { LEGACY, POST_HEADERS } from "../support/mcp.js";
import { scratch } from "../support/site.js";
import { staticServer } from "../support/static-server.js";
import { certificate } from "../support/tls.js";
import { workerd } from "../support/workerd.js";

let browser, worker, secure, plain;

before(async () => {
  const tls = await certificate("site.test", "client.test");
  const { folder } = await edgeSite("cloudflare", "https://example.org/");
  worker = await workerd(folder, "/", { httpsKey: tls.key, httpsCert: tls.cert });
  const client = scratch({ "index.html": "A client" });
  secure = await staticServer({ folder: client, tls });
  plain = await staticServer({ folder: client });
  const args = ["--host-resolver-rules=MAP *.test 127.0.0.1", "--no-proxy-server"];
  browser = await launch({ args });
});

after(() => Promise.all([browser, worker, secure, plain].map((one) => one?.close())));

const named = (url, name) => url.replace("127.0.0.1", name);

/** Gives the status and body that the page can read, or "blocked". */
async function callFrom(client, site, message) {
  const page = await browser.newPage({ ignoreHTTPSErrors: true });
  await page.goto(named(client.url, "client.test"));
  const headers = { ...POST_HEADERS, "mcp-protocol-version": LEGACY, "mcp-method": "tools/call" };
  return page.evaluate(
    ([url, request]) =>
      fetch(url, request).then(
        async (response) => ({ status: response.status, body: await response.json() }),
        () => "blocked",
      ),
    [`${site}mcp`, { method: "POST", headers, body: JSON.stringify(message) }],
  );
}

const CALL = { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: "get_contact" } };

test("a page on HTTPS calls a published endpoint, and can read its errors too", async () => {
  const published = named(worker.url, "site.test");
  const { body } = await callFrom(secure, published, CALL);
  assert.equal(body.result.structuredContent.email, "robin@example.org");
  assert.equal((await callFrom(secure, published, {})).status, 400);
});

test("a page on plain HTTP can't", async () => {
  assert.equal(await callFrom(plain, named(worker.url, "site.test"), CALL), "blocked");
});

test("no other site's page can call the same function on loopback", async () => {
  for (const name of ["127.0.0.1", "localhost"])
    assert.equal(await callFrom(secure, named(worker.url, name), CALL), "blocked", name);
});
