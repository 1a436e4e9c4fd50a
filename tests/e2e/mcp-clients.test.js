// The official TypeScript clients of both eras, against example-site on every transport.
import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { ENDPOINTS } from "../support/endpoints.js";
import { LEGACY, MODERN, callOverMcp, connect } from "../support/mcp.js";
import { build, exampleSite, readJson, toolpress } from "../support/site.js";
import { staticServer } from "../support/static-server.js";

const SERVERS = {
  "stdio, for a folder": async () => {
    const folder = await build(exampleSite());
    return { stdio: folder, folder };
  },
  "stdio, for a published site": async () => {
    const host = await staticServer({ base: "/repo/" });
    host.folder = await build(exampleSite(), "--base-url", host.url);
    return { stdio: host.url, folder: host.folder, close: host.close };
  },
  serve: ENDPOINTS.serve,
  "the Cloudflare worker in workerd": ENDPOINTS.workerd,
  "the Cloudflare worker in workerd, under a sub-path": () => ENDPOINTS.workerd("/repo/"),
  "the Netlify function in Deno, under a sub-path": () => ENDPOINTS.Deno("/repo/"),
};

/** Arguments that must succeed: the author's example, or else a lookup's first key. */
function goodInput(folder, { name, examples, inputSchema }) {
  const [key] = inputSchema.required ?? [];
  return (
    examples?.[0] ??
    (key ? { [key]: readJson(folder, `agent/tools/${name}.json`).items[0][key] } : {})
  );
}

const contract = ({ name, title, description, inputSchema, outputSchema }) => ({
  name,
  title,
  description,
  inputSchema,
  outputSchema,
});

for (const [serverName, start] of Object.entries(SERVERS)) {
  describe(serverName, () => {
    let server;
    before(async () => (server = await start()));
    after(() => server.close?.());

    for (const revision of [LEGACY, MODERN]) {
      test(`a ${revision} client lists and calls every tool`, async (t) => {
        const client = await connect(revision, { stdio: server.stdio, site: server.url });
        t.after(() => client.close());
        const declared = readJson(server.folder, "agent/tools.json").tools;

        // Once it has the list, a client also checks each result against the output schema.
        const { tools } = await client.listTools();
        assert.deepEqual(tools.map(contract), declared.map(contract));
        for (const { title, annotations } of tools) {
          const { readOnlyHint, destructiveHint, openWorldHint } = annotations;
          assert.deepEqual([readOnlyHint, destructiveHint, openWorldHint], [true, false, false]);
          assert.match(title, /^[A-Z][a-z ]+$/);
        }

        for (const tool of declared) {
          const input = goodInput(server.folder, tool);
          const { code, stdout } = await toolpress(
            "call",
            server.folder,
            tool.name,
            JSON.stringify(input),
          );
          assert.equal(code, 0, stdout);
          assert.deepEqual(await callOverMcp(client, tool.name, input), JSON.parse(stdout));
        }

        assert.equal(
          (await callOverMcp(client, "search_products", { max_price: "cheap" })).error.code,
          "invalid_arguments",
        );
        assert.equal(
          (await callOverMcp(client, "get_product", { id: "no-such-product" })).error.code,
          "not_found",
        );
        await assert.rejects(client.callTool({ name: "no_such_tool", arguments: {} }), {
          code: -32602,
        });
      });
    }
  });
}
