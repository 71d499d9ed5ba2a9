import { createPartialResponse } from "workbox-range-requests";
import { registerRoute } from "workbox-routing";
import { messageOf, OkfError } from "../core/errors.ts";
import type { VaultId } from "../core/ids.ts";

const ROUTE = /^\/files\/([0-9a-f]{64})\/(.+)$/;

/** A file that is opened by itself gets an origin of its own, runs nothing and loads nothing. */
const SANDBOX = "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:";
/** Browsers play these in a document of their own making, which a sandbox would break. */
const PLAYED = /^(?:audio\/|video\/|application\/pdf$)/;

/** A player asks for many ranges of one file. */
let latest: { readonly key: string; readonly blob: Blob } | undefined;

async function read(vault: VaultId, path: string): Promise<Blob> {
  const [{ withReplica }, { bytesOf, fileAt }, { blobOf, mediaTypeOf }] = await Promise.all([
    import("../worker/open.ts"),
    import("../core/bundle/files.ts"),
    import("../worker/media.ts"),
  ]);
  return withReplica(vault, async (replica) => {
    const file = await fileAt(replica, path);
    if (!file) throw new OkfError("not-found", "This vault has no such file.");
    const type = mediaTypeOf(path);
    if (!file.attachment) return blobOf(bytesOf(replica, file), type);
    const key = `${file.attachment.blob} ${type}`;
    if (latest?.key !== key) latest = { key, blob: await blobOf(bytesOf(replica, file), type) };
    return latest.blob;
  });
}

async function respond(request: Request): Promise<Response> {
  const [, vault, path = ""] = ROUTE.exec(new URL(request.url).pathname) ?? [];
  const blob = await read(vault as VaultId, decodeURIComponent(path));
  const headers = {
    "Accept-Ranges": "bytes",
    "Content-Length": String(blob.size),
    "Content-Type": blob.type,
    "X-Content-Type-Options": "nosniff",
    ...(!PLAYED.test(blob.type) && { "Content-Security-Policy": SANDBOX }),
  };
  const whole = new Response(blob, { headers });
  return request.headers.has("Range") ? createPartialResponse(request, whole) : whole;
}

const statusOf = (error: unknown) =>
  error instanceof URIError || (error instanceof OkfError && error.code === "not-found") ? 404 : 500;

/** Serves each vault's bundle under `/files/<vault>/`, from this browser's own replica. */
export function serveFiles(): void {
  registerRoute(
    ({ sameOrigin, url }) => sameOrigin && ROUTE.test(url.pathname),
    ({ request }) =>
      respond(request).catch((error: unknown) => new Response(messageOf(error), { status: statusOf(error) })),
  );
}
