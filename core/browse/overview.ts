/** The catalog's long answers, cut down to what a screen shows before they leave the worker. */
import type { PageId, WriterId } from "../ids.ts";
import { foldCase } from "../okf/case-fold.ts";
import { titleOf } from "../okf/facts.ts";
import { isIndexOrLog } from "../okf/paths.ts";
import type { Replica } from "../replica.ts";
import { Catalog } from "../search/catalog.ts";
import type { Graph } from "../search/relations.ts";
import type { PageEvent } from "../view/history.ts";

const REFERRERS_SHOWN = 3;
const MAX_BATCHES = 50;
const HOUR = 3_600_000;

export async function wanted(replica: Replica, limit: number) {
  const all = await Catalog.of(replica).wanted();
  const pages = all.slice(0, limit).map(({ referrers, ...page }) => ({
    ...page,
    links: referrers.length,
    referrers: referrers.slice(0, REFERRERS_SHOWN),
  }));
  return { total: all.length, pages };
}

export async function tags(replica: Replica, text: string, limit: number) {
  const all = (await Catalog.of(replica).tags()).filter(({ name }) =>
    foldCase(name).includes(foldCase(text)),
  );
  return { total: all.length, tags: all.slice(0, limit) };
}

/** The latest ops, back as far as they touch `limit` pages, with those pages' names. A deleted page's path is empty. */
export async function recent(replica: Replica, writers: readonly WriterId[] | undefined, limit: number) {
  const events: PageEvent[] = [];
  const ids = new Set<PageId>();
  let [before, more] = [undefined as string | undefined, true];
  for (let batches = 0; more && ids.size < limit && batches < MAX_BATCHES; batches++) {
    const batch = await replica.pages.recent({ writers, before, limit });
    for (const event of batch) {
      // An hour of typing is thousands of ops that say the same.
      const last = events.at(-1);
      const repeats =
        last?.page === event.page && last.kind === event.kind && last.by.writer === event.by.writer;
      if (!repeats || last.by.at - event.by.at > HOUR) events.push(event);
      ids.add(event.page);
    }
    [before, more] = [batch.at(-1)?.cursor, batch.length === limit];
  }
  const pages = await replica.pages.getMany([...ids]);
  const names = new Map(
    pages.map((page) => [page.id, { path: page.deleted ? "" : page.path, title: titleOf(page) }]),
  );
  return { events, names, more };
}

export interface GraphQuery {
  /** Keeps to the pages within `depth` links, in either direction, of the page at this path. */
  readonly around?: string;
  readonly depth: number;
  readonly limit: number;
}

/** An index or a log links to everything, and would pull the whole graph into one knot. */
function withoutListings({ nodes, edges }: Graph, except?: string): Graph {
  const listings = nodes.map(({ path }) => path !== except && isIndexOrLog(path));
  return { nodes, edges: edges.filter((_, at) => !listings[edges[at & ~1] ?? 0]) };
}

/** Each node's distance from `start`, as far as `depth`. */
function distancesFrom({ edges }: Graph, start: number, depth: number): Map<number, number> {
  const distances = new Map([[start, 0]]);
  for (let distance = 1; distance <= depth; distance++) {
    edges.forEach((node, at) => {
      const other = edges[at ^ 1] ?? node;
      if (distances.get(node) === distance - 1 && !distances.has(other)) distances.set(other, distance);
    });
  }
  return distances;
}

/** The nearest pages come first, and among those the most linked; so a `limit` drops those that matter least. */
export async function graph(replica: Replica, { around, depth, limit }: GraphQuery) {
  const catalog = Catalog.of(replica);
  await catalog.update();
  const whole = withoutListings(await catalog.graph(), around);
  const links = new Uint32Array(whole.nodes.length);
  for (const node of whole.edges) links[node] = (links[node] ?? 0) + 1;
  const start = whole.nodes.findIndex(({ path }) => path === around);
  const distances = start < 0 ? undefined : distancesFrom(whole, start, depth);
  const reached = whole.nodes
    .map(({ path, title = path }, node) => ({ path, title, node, links: links[node] ?? 0 }))
    .filter(({ node }) => distances?.has(node) ?? around === undefined);
  const distanceOf = ({ node }: { node: number }) => distances?.get(node) ?? 0;
  const kept = reached.sort((a, b) => distanceOf(a) - distanceOf(b) || b.links - a.links).slice(0, limit);
  const places = new Map(kept.map(({ node }, place) => [node, place]));
  const edges: number[] = [];
  for (let at = 0; at < whole.edges.length; at += 2) {
    const [source, target] = [places.get(whole.edges[at] ?? -1), places.get(whole.edges[at + 1] ?? -1)];
    if (source !== undefined && target !== undefined) edges.push(source, target);
  }
  const nodes = kept.map(({ path, title, links }) => ({ path, title, links }));
  return { total: reached.length, nodes, edges: Uint32Array.from(edges) };
}
