import { createHash, timingSafeEqual } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import { originsOf } from "./addresses.ts";
import { AppFiles, SECURITY_HEADERS } from "./app-files.ts";
import { compresses, type Hub } from "./hub.ts";

export const UNKNOWN_HOST = "This hub does not go by that name. Its operator sets one with --public-url.";

/** Answers everything but sockets: the app, `/healthz` and `/metrics`. */
export function httpHandler(hub: Hub) {
  const app = new AppFiles(hub.appDir);

  async function respond(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const [route = ""] = (request.url ?? "").split("?");
    const say = (status: number, text: string, headers = {}) => {
      const plain = { "Content-Type": "text/plain; charset=utf-8", "Cache-Control": "no-store" };
      response.writeHead(status, { ...plain, ...headers }).end(`${text.trimEnd()}\n`);
    };
    if (request.method !== "GET" && request.method !== "HEAD")
      return say(405, "Use GET.", { Allow: "GET, HEAD" });
    // Monitors come by whatever name their network gives the hub.
    if (route === "/healthz") return say(200, "ok");
    if (route === "/metrics") {
      if (bears(request, hub.metricsToken)) return say(200, hub.metrics.render());
      return say(401, 'Send the token that "okfhub hub token" prints.', { "WWW-Authenticate": "Bearer" });
    }
    if (originsOf(request, hub).length === 0) return say(421, UNKNOWN_HOST);
    if (route.startsWith("/sync/")) {
      return say(
        426,
        "This address takes WebSockets. A proxy in front of it must pass the Upgrade header on.",
      );
    }
    if (!(await app.serve(route, request, response, compresses(hub, request))))
      say(404, "There is nothing here.");
  }

  return (request: IncomingMessage, response: ServerResponse): void => {
    response.setHeaders(SECURITY_HEADERS);
    respond(request, response).then(
      () => hub.metrics.add("http_responses_total", 1, `status="${response.statusCode}"`),
      (error: unknown) => {
        hub.log({ event: "http-failed", level: "error", message: String(error) });
        response.destroy();
      },
    );
  };
}

function bears({ headers }: IncomingMessage, token: string): boolean {
  const digest = (text = "") => createHash("sha256").update(text).digest();
  return timingSafeEqual(digest(headers.authorization), digest(`Bearer ${token}`));
}
