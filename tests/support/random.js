// Repeatable choices for generated tests and benchmarks.

/** A linear congruential generator: the same seed gives the same choices on every machine. */
export function seeded(seed) {
  let state = seed;
  const below = (limit) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
  const pick = (list) => list[below(list.length)];
  const chance = (percent) => below(100) < percent;
  const several = (least, most, make) =>
    Array.from({ length: least + below(most - least + 1) }, make);
  return { below, pick, chance, several };
}
