// JSON Schema checks by an independent validator.
import assert from "node:assert/strict";
import Ajv from "ajv/dist/2020.js";

const formats = {
  date: /^\d{4}-\d\d-\d\d$/,
  "date-time": (text) => !Number.isNaN(Date.parse(text)),
  uri: URL.canParse,
};
const ajv = new Ajv({ formats, allowUnionTypes: true });

export function assertFits(schema, value, label) {
  assert.ok(
    ajv.validate(schema, value),
    `${label}: ${ajv.errorsText()} in ${JSON.stringify(value)}`,
  );
}
