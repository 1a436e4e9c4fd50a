// Finds the binary that the package carries for this machine.
import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";

export function binary() {
  const machine = `${process.platform}-${process.arch}`;
  const name = process.platform === "win32" ? "toolpress.exe" : "toolpress";
  const file = fileURLToPath(new URL(`bin/${machine}/${name}`, import.meta.url));
  if (existsSync(file)) return file;
  throw new Error(
    `This toolpress package has no binary for ${machine}. ` +
      "Install the release's .tgz that has no system in its name, which has them all.",
  );
}
