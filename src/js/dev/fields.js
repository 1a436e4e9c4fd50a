// A form made from a tool's input schema.
import { create } from "./dom.js";

/** @import { Input, Property, Tool } from "./types.js" */

const UNAIDED = { autocomplete: /** @type {AutoFill} */ ("off"), spellcheck: false };

/**
 * @param {string[]} choices
 * @param {string[]} chosen
 */
function options(choices, chosen) {
  return choices.map((choice) =>
    create("option", { value: choice, selected: chosen.includes(choice) }, choice || "—"),
  );
}

/** @param {Property} property */
function choicesOf(property) {
  if (property.enum) return property.enum.map(String);
  return property.type === "boolean" ? ["true", "false"] : undefined;
}

/**
 * @param {Property} property Of one value.
 * @param {string[]} values
 */
function control(property, values) {
  const choices = choicesOf(property);
  // Numbers get a text box too: trying a wrong value is how an author reads the error that an agent
  // would get.
  if (!choices) {
    const placeholder = property.examples?.join(" or ") ?? "";
    return create("input", { value: values[0] ?? "", placeholder, ...UNAIDED });
  }
  return create("select", {}, ...options(["", ...choices], values));
}

/**
 * @param {Property} items
 * @param {string[]} values
 */
function listControl(items, values) {
  const choices = choicesOf(items);
  if (choices) return create("select", { multiple: true }, ...options(choices, values));
  const placeholder = "One value on each line";
  return create("textarea", { value: values.join("\n"), rows: 2, placeholder, ...UNAIDED });
}

/**
 * One labelled control for each argument.
 * @param {Tool} tool
 * @param {Input} input The values to start with.
 */
export function fields({ inputSchema }, input) {
  return Object.entries(inputSchema.properties ?? {}).map(([name, property]) => {
    const id = `argument-${encodeURIComponent(name)}`;
    const given = Object.hasOwn(input, name) ? input[name] : undefined;
    const values = [given ?? []].flat().map(String);
    const made = property.items ? listControl(property.items, values) : control(property, values);
    const field = Object.assign(made, { id, name });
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
  const given = new FormData(form);
  /** @type {Input} */
  const input = Object.create(null);
  for (const [name, property] of Object.entries(inputSchema.properties ?? {})) {
    const lines = given.getAll(name).flatMap((text) => String(text).split(/\r?\n/));
    const type = (property.items ?? property).type;
    const values = lines.filter(Boolean).map((line) => typed(line, type));
    if (values.length) input[name] = property.items ? values : values[0];
  }
  return input;
}
