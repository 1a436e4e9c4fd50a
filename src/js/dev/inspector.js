// The tool inspector: what agents see of the site that is being served.
import { askBrowser, askServer, callUrl, hasWebMcp, isError, sameAnswer } from "./answers.js";
import { byId, create, keepingFocus } from "./dom.js";
import { watchBuilds } from "./events.js";
import { fields, readInput } from "./fields.js";

/** @import { Input, Report, Tool, Warning } from "./types.js" */

const form = /** @type {HTMLFormElement} */ (byId("try"));

/** @type {Report | undefined} */
let report;
/** @type {Tool | undefined} */
let tool;
/** @type {Map<string, Input>} What was last typed for each tool, kept across rebuilds. */
const inputs = new Map();
/** The open tool's name, which a rebuild may leave without a tool. */
let chosenName = "";
/** @type {Input | undefined} The open tool's arguments, as the author last saw or left them. */
let chosenInput;
/** What the fields on show were made from. */
let shownShape = "";
// Replies may arrive out of order; only the latest of each kind is shown.
let latestRun = 0;
let latestReport = 0;

/** @param {unknown} value */
const pretty = (value) => JSON.stringify(value, null, 2);

/**
 * @param {number} count
 * @param {string} noun
 */
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/**
 * @param {string | null} name A tool's name, or null for the warnings that are about no listed
 * tool.
 */
function warningsOf(name) {
  if (!report) return [];
  const listed = new Set(report.tools.map((tool) => tool.name));
  return report.warnings.filter((warning) => {
    const about = listed.has(warning.tool ?? "") ? warning.tool : null;
    return about === name;
  });
}

/** @param {Warning} warning */
function warningItem({ lint, message, hint, file, line }) {
  const position = [file, line].filter(Boolean).join(":");
  return create(
    "li",
    {},
    create("code", {}, lint),
    ` ${message}`,
    create("small", {}, [position, hint].filter(Boolean).join(" · ")),
  );
}

/** @param {Tool} listed */
function toolItem(listed) {
  const warnings = warningsOf(listed.name).length;
  const link = create(
    "a",
    {
      id: `link-${listed.name}`,
      href: `#${listed.name}`,
      ariaCurrent: listed === tool ? "true" : null,
    },
    create("code", {}, listed.name),
    create("small", {}, `${listed.kind} · ~${counted(listed.tokens, "token")}`),
  );
  if (warnings)
    link.append(create("small", { className: "caution" }, counted(warnings, "warning")));
  return create("li", {}, link);
}

/** @param {Report["withheld"][number]} source */
function withheldItem({ file, state, reason, lifted_by }) {
  const words = state === "hidden" ? "hidden from agents" : "held back";
  const item = create("li", {}, create("code", {}, file), ` ${words}: ${reason}`);
  if (lifted_by) item.append(". That is a guess. To publish it: ", create("code", {}, lifted_by));
  return item;
}

/** @param {Report} report */
function showSite({ base_path, error, tools, withheld }) {
  byId("site").setAttribute("href", base_path);
  byId("failure").hidden = !error;
  byId("stale").hidden = !tools.length;
  byId("diagnostics").textContent = error;
  byId("totals").hidden = Boolean(error) && !tools.length;
  const tokens = tools.reduce((sum, tool) => sum + tool.tokens, 0);
  byId("totals").textContent = `${counted(tools.length, "tool")} · ~${counted(tokens, "token")}`;
  byId("tools").replaceChildren(...tools.map(toolItem));
  byId("mcp").textContent = `${location.origin}/mcp`;

  byId("withheld").hidden = !withheld.length;
  byId("withheld-count").textContent =
    `Withheld: ${counted(withheld.length, "thing")} that agents don't get`;
  byId("withheld-list").replaceChildren(...withheld.map(withheldItem));

  const general = warningsOf(null);
  byId("general").hidden = !general.length;
  byId("general-count").textContent = `${counted(general.length, "warning")} about the site`;
  byId("general-warnings").replaceChildren(...general.map(warningItem));
}

/** @param {Tool} tool */
function showTool(tool) {
  byId("name").textContent = tool.name;
  byId("description").textContent = tool.description;
  byId("source").textContent = tool.source ?? "built in";
  byId("scope").textContent = tool.scope;
  byId("cost").textContent = `about ${counted(tool.tokens, "token")}`;
  byId("file").setAttribute("href", tool.url);
  byId("warnings").replaceChildren(...warningsOf(tool.name).map(warningItem));
  byId("input-schema").textContent = pretty(tool.inputSchema);
  byId("output-schema").textContent = pretty(tool.outputSchema);
  byId("annotations").textContent = pretty(tool.annotations);
  const example = {
    page_id: chosenInput?.page_id ?? tool.page_id,
    ...JSON.parse(tool.example ?? "{}"),
  };
  // New fields would end a word that is being composed, so they are made only when they differ.
  const shape = JSON.stringify([tool.name, tool.inputSchema, example]);
  if (shape === shownShape) return;
  shownShape = shape;
  byId("fields").replaceChildren(...fields(tool, inputs.get(tool.name) ?? example));
}

/** Shows the curl command for the form as it stands, and gives that call. */
function prepareCall() {
  if (!report || !tool) return undefined;
  const input = readInput(form, tool);
  // A browser always has some page open.
  if (tool.page_id) input.page_id ??= tool.page_id;
  const url = callUrl(report.base_path, tool, input);
  // Percent-encoding leaves no quote in the URL.
  byId("curl").textContent = `curl '${url}'`;
  return { basePath: report.base_path, tool, input, url };
}

/**
 * @param {"browser" | "server"} side
 * @param {PromiseSettledResult<unknown>} result
 */
function showAnswer(side, result) {
  const answered = result.status === "fulfilled";
  byId(`${side}-answer`).textContent = answered ? pretty(result.value) : String(result.reason);
  byId(`${side}-size`).textContent = answered
    ? counted([...JSON.stringify(result.value)].length, "character")
    : "no answer";
}

/**
 * @param {string} text
 * @param {"good" | "bad" | ""} tone
 */
function showVerdict(text, tone) {
  byId("verdict").textContent = text;
  byId("verdict").className = tone;
}

async function run() {
  const turn = ++latestRun;
  const call = prepareCall();
  if (!call) return;
  chosenInput = call.input;
  showVerdict("Running…", "");
  const [browser, server] = await Promise.allSettled([
    askBrowser(call.basePath, call.tool, call.input).then(({ route, answer }) => {
      if (turn === latestRun) byId("browser-route").textContent = route;
      return answer;
    }),
    askServer(call.url),
  ]);
  if (turn !== latestRun) return;

  showAnswer("browser", browser);
  showAnswer("server", server);
  if (browser.status === "rejected" || server.status === "rejected")
    showVerdict("A call failed", "bad");
  else if (!sameAnswer(browser.value, server.value, call.input))
    showVerdict("The answers differ", "bad");
  else if (isError(server.value)) showVerdict("The same error on both sides", "bad");
  else showVerdict("Same answer", "good");
}

/**
 * The chosen arguments that a rebuild has taken from the form.
 * @param {Input} input
 */
function lostArguments(input) {
  return Object.entries(chosenInput ?? {})
    .filter(([name, value]) => JSON.stringify(value) !== JSON.stringify(input[name]))
    .map(([name, value]) => `${name}: ${JSON.stringify(value)}`);
}

/** Every tool is read-only, so the chosen call runs without being asked to. No other call does. */
function show() {
  if (!report) return;
  chosenName = location.hash.slice(1) || chosenName || (report.tools[0]?.name ?? "");
  tool = report.tools.find(({ name }) => name === chosenName);
  showSite(report);
  byId("tool").hidden = !tool;
  byId("no-tools").hidden = Boolean(report.tools.length || report.error);
  byId("gone").hidden = Boolean(tool) || !report.tools.length;
  byId("gone-name").textContent = chosenName;
  if (tool) showTool(tool);

  const lost = lostArguments(prepareCall()?.input ?? {});
  if (!lost.length) return void run();
  latestRun++;
  showVerdict(
    `Not run: the form no longer has ${lost.join(" and ")}. The answers below are old`,
    "bad",
  );
}

async function refresh() {
  const turn = ++latestReport;
  const response = await fetch("/__toolpress/tools.json", { cache: "no-store" });
  const fetched = await response.json();
  if (turn !== latestReport) return;
  report = fetched;
  byId("offline").hidden = true;
  keepingFocus(show);
}

function showOffline() {
  byId("offline").hidden = false;
}

form.addEventListener("input", () => {
  const call = prepareCall();
  if (call) inputs.set(call.tool.name, call.input);
  chosenInput = call?.input;
  latestRun++;
  showVerdict("Not run yet: the answers below are for the earlier arguments", "");
});
form.addEventListener("submit", (event) => {
  event.preventDefault();
  run();
});
byId("copy").addEventListener("click", () => {
  // The selection shows what was copied, and is the way to copy where plain HTTP rules out the
  // clipboard.
  getSelection()?.selectAllChildren(byId("curl"));
  navigator.clipboard?.writeText(byId("curl").textContent ?? "");
});
addEventListener("hashchange", () => {
  [chosenName, chosenInput] = ["", inputs.get(location.hash.slice(1))];
  show();
  byId("name").focus({ preventScroll: true });
});

byId(hasWebMcp ? "webmcp-on" : "webmcp-off").hidden = false;
byId("insecure").hidden = isSecureContext;
watchBuilds(() => refresh().catch(showOffline), { onLost: showOffline });
