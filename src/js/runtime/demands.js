// Combines what a call's filters ask, so that those on one list hold for one item of it.
// src/runtime/demands.rs is the same rule in Rust, and explains it.

/** @import { Demand, Query } from "./types.d.ts" */

import { recordsOf } from "./packing.js";

export const UNFIT = 0;
export const UNKNOWN_FIT = 1;
export const FIT = 2;

/**
 * The number of a list's items, or of the records.
 * @param {Query} query
 * @param {number | undefined} list
 */
export function totalOf(query, list) {
  return query.index.lists?.[list ?? -1]?.total ?? query.total;
}

/**
 * @param {Demand[]} demands
 * @param {number} total
 */
function jointFits(demands, total) {
  const fits = new Uint8Array(total).fill(FIT);
  for (const demand of demands) {
    for (let id = 0; id < total; id++) fits[id] = Math.min(fits[id], demand.fits[id]);
  }
  return fits;
}

/**
 * What the demands on a list's items ask of the items' owners.
 * @param {Query} query
 * @param {number} list
 * @param {Demand[]} demands
 * @returns {Promise<Demand[]>}
 */
async function liftedDemands(query, list, demands) {
  const within = query.index.lists?.[list].within;
  const owners = recordsOf((await query.load("list-" + list))[0]);
  const rivals = demands.filter((one) =>
    demands.some((other) => one.field && other !== one && other.field === one.field),
  );
  const others = demands.filter((one) => !rivals.includes(one));
  const lift = (/** @type {Demand[]} */ rival) => {
    const fits = new Uint8Array(totalOf(query, within));
    jointFits(others.concat(rival), owners.length).forEach((fit, item) => {
      fits[owners[item]] = Math.max(fits[owners[item]], fit);
    });
    return { list: within, field: rival[0]?.field, fits: fits };
  };
  return rivals.length ? rivals.map((rival) => lift([rival])) : [lift([])];
}

/**
 * How each record meets them all.
 * @param {Query} query
 * @param {Demand[]} demands
 */
export async function fitsByRecord(query, demands) {
  let left = demands;
  for (let list = (query.index.lists ?? []).length - 1; list >= 0; list--) {
    const own = left.filter((demand) => demand.list === list);
    if (!own.length) continue;
    left = left
      .filter((demand) => demand.list !== list)
      .concat(await liftedDemands(query, list, own));
  }
  return jointFits(left, query.total);
}
