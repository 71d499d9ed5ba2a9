/**
 * Starts the worker and asks it for the page, paints that page with no framework, and only then loads the app. The
 * first page so waits for nothing but the store and the Markdown renderer.
 */
import "./styles/base.css";
import { unloadable, vaultOf } from "../worker/client.ts";
import { missingCapability } from "../worker/support.ts";
import { holdSearch } from "./find/type-ahead.ts";
import { lookUpEarly } from "./read/look-up.ts";
import { routeOf } from "./shell/routes.ts";

/** A store that does not answer must not keep the app, which can say why, from loading. */
const PATIENCE_MS = 3000;

const explain = async (problem: string) => (await import("./start/unsupported.ts")).explain(problem);

async function paintFirstPage(): Promise<HTMLElement | undefined> {
  const route = routeOf(location.pathname);
  if (route.kind !== "page" || location.hash.includes("=")) return undefined;
  holdSearch();
  const overdue = new Promise<undefined>((resolve) => setTimeout(resolve, PATIENCE_MS));
  const asked = Promise.race([lookUpEarly(vaultOf(route.vault), route.name), overdue]);
  const { paintStandIn, warmUp } = await import("./read/stand-in.ts");
  warmUp();
  const page = await asked;
  return page && paintStandIn(route.vault, page);
}

void unloadable.then(() => explain("Part of the app did not load. Check the connection, then reload."));

// Whatever goes wrong with the first page is met again, and shown, by the app.
void Promise.all([missingCapability(), paintFirstPage().catch(() => undefined)]).then(
  async ([missing, standIn]) => {
    if (missing) await explain(missing);
    else await (await import("./start-app.ts")).startApp();
    standIn?.remove();
  },
);
