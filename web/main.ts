/** Starts the worker and asks it for the page, so that it works while the app's code is loading. */
import "./styles/base.css";
import { vaultOf } from "../worker/client.ts";
import { missingCapability } from "../worker/support.ts";
import { lookUpEarly } from "./read/look-up.ts";
import { routeOf } from "./shell/routes.ts";

const route = routeOf(location.pathname);
if (route.kind === "page" && !location.hash.includes("=")) lookUpEarly(vaultOf(route.vault), route.name);

void missingCapability().then(async (missing) => {
  if (missing) (await import("./start/unsupported.ts")).explain(missing);
  else (await import("./start-app.ts")).startApp();
});
