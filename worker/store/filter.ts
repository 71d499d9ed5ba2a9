/** A Bloom filter over a run's keys: it spares reading a leaf for all but about one absent key in 200. */
export type Filter = Uint32Array;

const BITS_PER_KEY = 12;
const PROBES = 5;

/** FNV-1a. */
export function fingerprint(key: string): number {
  let hash = 0x811c9dc5;
  for (let index = 0; index < key.length; index++) hash = Math.imul(hash ^ key.charCodeAt(index), 0x01000193);
  return hash;
}

function bitOf(filter: Filter, print: number, probe: number): number {
  const mixed = Math.imul(print + Math.imul(probe, 0x9e3779b9), 0x85ebca6b);
  return (Math.imul(mixed ^ (mixed >>> 15), 0xc2b2ae35) >>> 0) % (filter.length * 32);
}

export function filterOf(keys: readonly string[]): Filter {
  const filter = new Uint32Array(Math.ceil((keys.length * BITS_PER_KEY) / 32) + 1);
  for (const key of keys) {
    const print = fingerprint(key);
    for (let probe = 0; probe < PROBES; probe++) {
      const bit = bitOf(filter, print, probe);
      filter[bit >>> 5] = (filter[bit >>> 5] ?? 0) | (1 << bit);
    }
  }
  return filter;
}

export function mayHold(filter: Filter, print: number): boolean {
  for (let probe = 0; probe < PROBES; probe++) {
    const bit = bitOf(filter, print, probe);
    if (((filter[bit >>> 5] ?? 0) & (1 << bit)) === 0) return false;
  }
  return true;
}
