// Reads whole folders, to compare them.
import { readFileSync, readdirSync } from "node:fs";
import path from "node:path";

/** The relative path of each file below a folder. toolpress's own record counts only if asked for. */
export function listFiles(folder, withRecord = false) {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => path.relative(folder, path.join(entry.parentPath, entry.name)))
    .filter((name) => withRecord || !name.startsWith(".toolpress/"))
    .sort();
}

/** `{ "relative/path": text }`. Latin-1 keeps every byte apart. */
export function readFiles(folder, encoding = "latin1", withRecord = false) {
  return Object.fromEntries(
    listFiles(folder, withRecord).map((name) => [
      name,
      readFileSync(path.join(folder, name), encoding),
    ]),
  );
}
