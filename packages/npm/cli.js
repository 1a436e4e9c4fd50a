#!/usr/bin/env node
// The `toolpress` command.
import { spawn } from "node:child_process";
import { constants } from "node:os";
import { binary } from "./binary.js";

const child = spawn(binary(), process.argv.slice(2), { stdio: "inherit" });
for (const signal of /** @type {const} */ (["SIGINT", "SIGTERM", "SIGHUP"]))
  process.on(signal, () => child.kill(signal));
child.on("exit", (code, signal) => process.exit(signal ? 128 + constants.signals[signal] : code));
