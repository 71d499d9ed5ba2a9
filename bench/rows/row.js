import { OURS } from "../stage.js";

export const PEERS = { yjs: "Yjs", pouchdb: "PouchDB", minisearch: "MiniSearch" };

/**
 * A row whose two sides do the same thing. `prepare(stage, side)` sets one side up, and returns what takes one
 * run's measurements: a number or several.
 */
export const against = (peer, { prepare, ...row }) => ({
  unit: "ms",
  ...row,
  against: PEERS[peer],
  prepare: async (stage) => ({ ours: await prepare(stage, OURS), reference: await prepare(stage, peer) }),
});

export async function repeated(count, measure) {
  const samples = [];
  while (samples.length < count) samples.push(await measure(samples.length));
  return samples;
}
