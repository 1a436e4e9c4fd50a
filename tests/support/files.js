// Reads whole folders, to compare them.
import { readFileSync, readdirSync } from "node:fs";
import path from "node:path";

/** The relative path of each file below a folder, without toolpress's own record. */
export function listFiles(folder) {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => path.relative(folder, path.join(entry.parentPath, entry.name)))
    .filter((name) => !name.startsWith(".toolpress/"))
    .sort();
}

/** `{ "relative/path": text }`. Latin-1 keeps every byte apart. */
export function readFiles(folder, encoding = "latin1") {
  return Object.fromEntries(
    listFiles(folder).map((name) => [name, readFileSync(path.join(folder, name), encoding)]),
  );
}
