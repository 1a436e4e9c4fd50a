// The official conformance scenarios that apply to a server with tools only.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import path from "node:path";
import { after, before, describe, test } from "node:test";
import { ENDPOINTS } from "../support/endpoints.js";
import { LEGACY, MODERN } from "../support/mcp.js";
import { readJson, repo, run, scratch } from "../support/site.js";

const RUNNER = path.join(
  repo,
  "tests/node_modules/@modelcontextprotocol/conformance/dist/index.js",
);

/** Scenario, revision, and the checks that can't pass without the suite's own fixture tools, prompts or resources. */
const SCENARIOS = [
  ["server-initialize", LEGACY, []],
  ["ping", LEGACY, []],
  ["tools-list", LEGACY, []],
  ["tools-list", MODERN, []],
  ["dns-rebinding-protection", LEGACY, []],
  ["dns-rebinding-protection", MODERN, []],
  ["http-header-validation", MODERN, []],
  [
    "server-stateless",
    MODERN,
    [
      "sep-2575-server-rejects-undeclared-capability",
      "sep-2575-missing-capability-http-400",
      "sep-2575-http-server-no-independent-requests-on-stream",
      "sep-2575-server-no-log-without-loglevel",
    ],
  ],
  [
    "caching",
    MODERN,
    [
      "sep-2549-prompts-list-caching-hints",
      "sep-2549-resources-list-caching-hints",
      "sep-2549-resources-templates-list-caching-hints",
    ],
  ],
];

for (const name of ["serve", "workerd"]) {
  describe(name, () => {
    let server;
    before(async () => (server = await ENDPOINTS[name]()));
    after(() => server.close());

    for (const [scenario, revision, needFixtures] of SCENARIOS) {
      test(`${scenario} at ${revision}`, async () => {
        const out = scratch();
        const args = [
          "server",
          "--url",
          `${server.url}mcp`,
          "--scenario",
          scenario,
          "--spec-version",
          revision,
          "-o",
          out,
        ];
        const { stdout, stderr } = await run(process.execPath, [RUNNER, ...args]);
        const [results] = readdirSync(out);
        assert.ok(results, stdout + stderr);
        const checks = readJson(out, results, "checks.json");
        const failed = checks.filter(({ status }) => status === "FAILURE" || status === "WARNING");
        assert.deepEqual(
          failed.map(({ id }) => id),
          needFixtures,
          failed.map((check) => `${check.id}: ${check.errorMessage}`).join("\n"),
        );
        assert.ok(checks.some(({ status }) => status === "SUCCESS"));
      });
    }
  });
}
