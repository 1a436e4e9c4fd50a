// Keeps some fields of a record. `project` in src/records/fields.rs is the same rule in Rust.

/**
 * Only the named fields, in that order. Undefined for a value that has no fields.
 * @param {any} value
 * @param {string[]} paths
 * @returns {any}
 */
export function projected(value, paths) {
  if (Array.isArray(value)) return value.map((item) => projected(item, paths)).filter(Boolean);
  if (typeof value !== "object" || !value) return undefined;
  // A key that itself has a dot wins.
  const keyOf = (/** @type {string} */ path) =>
    Object.hasOwn(value, path) ? path : path.split(".")[0];
  const keys = paths.map(keyOf).filter((key) => Object.hasOwn(value, key));
  const entries = keys.flatMap((key) => {
    if (paths.includes(key)) return [[key, value[key]]];
    const within = paths.filter((path) => keyOf(path) === key);
    const part = projected(
      value[key],
      within.map((path) => path.slice(key.length + 1)),
    );
    return Array.isArray(part) || Object.keys(part ?? {}).length ? [[key, part]] : [];
  });
  return Object.fromEntries(entries);
}
