// One fixed present for every runtime: half an hour before Berlin's clocks go back.
import { execFileSync } from "node:child_process";

export const NOW = Date.parse("2026-10-25T00:30:00Z");

const SECONDS = String(NOW / 1000);
const preload = execFileSync("faketime", ["-f", "+0", "printenv", "LD_PRELOAD"], {
  encoding: "utf8",
});

/** Stops the wall clock of a native program through libfaketime. Its timers still run. */
export const STOPPED_CLOCK = {
  LD_PRELOAD: preload.trim(),
  FAKETIME: SECONDS,
  FAKETIME_FMT: "%s",
  FAKETIME_DONT_FAKE_MONOTONIC: "1",
  NO_FAKE_STAT: "1",
};

/** The same for a page or a worker. */
export const STOPPING_SCRIPT = `Date.now = () => ${NOW};\n`;
