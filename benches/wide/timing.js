// What the rows of benches/wide.js share: running a program, timing, and the result's shape.
import path from "node:path";
import { run } from "../../tests/support/site.js";

/**
 * @typedef {object} Row
 * @property {string} name
 * @property {string} size
 * @property {number} ms
 * @property {{ name: string, ms: number }} [peer]
 */

/**
 * Runs a program that must succeed, and gives its stdout.
 * @param {string} folder
 * @param {string} program
 * @param {string[]} args
 * @returns {Promise<string>}
 */
export async function mustRun(folder, program, ...args) {
  const file = program.includes("/") ? path.resolve(program) : program;
  const { code, stdout, stderr } = await run(file, args, { cwd: folder });
  if (code !== 0) throw new Error(`${program} ${args.join(" ")} failed:\n${stdout}${stderr}`);
  return stdout;
}

/**
 * @template T
 * @param {() => Promise<T>} work
 * @returns {Promise<{ ms: number, result: T }>}
 */
export async function timed(work) {
  const started = performance.now();
  const result = await work();
  return { ms: performance.now() - started, result };
}

/** @param {number[]} values */
export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
