// A form made from a tool's input schema.
import { create } from "./dom.js";

/** @import { Input, Property, Tool } from "./types.js" */

/** @param {Property} property */
function choicesOf(property) {
  if (property.enum) return property.enum.map(String);
  return property.type === "boolean" ? ["true", "false"] : undefined;
}

/**
 * @param {Property} property
 * @param {string} value
 */
function control(property, value) {
  const choices = choicesOf(property);
  // Numbers get a text box too: trying a wrong value is how an author reads the error that an agent
  // would get.
  if (!choices) return create("input", { value, autocomplete: "off", spellcheck: false });
  const options = ["", ...choices].map((choice) =>
    create("option", { value: choice, selected: choice === value }, choice || "—"),
  );
  return create("select", {}, ...options);
}

/**
 * One labelled control for each argument.
 * @param {Tool} tool
 * @param {Input} input The values to start with.
 */
export function fields({ inputSchema }, input) {
  return Object.entries(inputSchema.properties ?? {}).map(([name, property], index) => {
    const id = `argument-${index}`;
    const field = Object.assign(control(property, String(input[name] ?? "")), { id, name });
    field.setAttribute("aria-describedby", `${id}-hint`);
    const type = property.type + (inputSchema.required?.includes(name) ? ", required" : "");
    return create(
      "div",
      {},
      create("label", { htmlFor: id }, create("code", {}, name), " ", create("small", {}, type)),
      field,
      create("small", { id: `${id}-hint` }, property.description ?? ""),
    );
  });
}

/**
 * The text as the schema's type, where that loses nothing. The server reads a query string the same
 * way.
 * @param {string} text
 * @param {string | undefined} type
 */
function typed(text, type) {
  if (type === "boolean") return text === "true";
  const isNumber =
    (type === "number" || type === "integer") &&
    Number.isFinite(Number(text)) &&
    String(Number(text)) === text;
  return isNumber ? Number(text) : text;
}

/**
 * The arguments in a form, without the empty ones.
 * @param {HTMLFormElement} form
 * @param {Tool} tool
 * @returns {Input}
 */
export function readInput(form, { inputSchema }) {
  const filled = [...new FormData(form)].filter(([, value]) => value !== "");
  return Object.fromEntries(
    filled.map(([name, value]) => [
      name,
      typed(String(value), inputSchema.properties?.[name]?.type),
    ]),
  );
}
