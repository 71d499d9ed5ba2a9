import { createHash } from "node:crypto";
import { readFile, stat } from "node:fs/promises";
import type { IncomingMessage, ServerResponse } from "node:http";
import { join } from "node:path";
import { promisify } from "node:util";
import { brotliCompress, constants, gzip } from "node:zlib";
import { lookup } from "mrmime";

/** Scripts and styles come from the hub alone. Pages may show images from elsewhere, and talk to other hubs. */
const POLICY = [
  "default-src 'self'",
  "script-src 'self' 'wasm-unsafe-eval'",
  "style-src 'self'",
  "img-src 'self' blob: data: https:",
  "media-src 'self' blob:",
  "connect-src 'self' ws: wss:",
  "frame-src 'self'",
  "object-src 'none'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join("; ");

/** For every response. */
export const SECURITY_HEADERS = new Map([
  ["Content-Security-Policy", POLICY],
  ["Cross-Origin-Opener-Policy", "same-origin"],
  ["Cross-Origin-Resource-Policy", "same-origin"],
  ["Permissions-Policy", "camera=(self), microphone=(), geolocation=()"],
  ["Referrer-Policy", "no-referrer"],
  ["X-Content-Type-Options", "nosniff"],
]);

/** Names that a build makes. Nothing else is ever joined to the folder, so no request can leave it. */
const FILE_PATH = /^(?:\/[\w@~-][\w@~.-]*)+$/;
const COMPRESSIBLE = /^text\/|json$|xml$|wasm$|ttf$/;

const ENCODERS = {
  br: (bytes: Buffer) =>
    promisify(brotliCompress)(bytes, { params: { [constants.BROTLI_PARAM_QUALITY]: 6 } }),
  gzip: (bytes: Buffer) => promisify(gzip)(bytes),
  identity: (bytes: Buffer) => Promise.resolve(bytes),
};
type Encoding = keyof typeof ENCODERS;

/** The built app. Each file is read and compressed once, and again when a build replaces it. */
export class AppFiles {
  readonly #dir: string;
  readonly #bodies = new Map<string, { stamp: string; body: Promise<{ bytes: Buffer; tag: string }> }>();

  constructor(dir: string) {
    this.#dir = dir;
  }

  /** False, with nothing sent, if there is no such file. */
  async serve(route: string, request: IncomingMessage, response: ServerResponse, compress: boolean) {
    const path = route === "/" || route.startsWith("/v/") ? "/index.html" : route;
    const file = join(this.#dir, path);
    const found = FILE_PATH.test(path) && (await stat(file).catch(() => undefined));
    if (!found || !found.isFile()) return false;

    const type = lookup(path) ?? "application/octet-stream";
    const encoding = compress && COMPRESSIBLE.test(type) ? encodingFor(request) : "identity";
    const { bytes, tag } = await this.#body(file, encoding, `${found.mtimeMs} ${found.size}`);
    const unchanged = request.headers["if-none-match"]?.includes(tag);
    response.writeHead(unchanged ? 304 : 200, {
      // Only the assets have their content's hash in their names.
      "Cache-Control": path.startsWith("/assets/") ? "public, max-age=31536000, immutable" : "no-cache",
      "Content-Length": bytes.length,
      "Content-Type": type.startsWith("text/") ? `${type}; charset=utf-8` : type,
      ...(encoding !== "identity" && { "Content-Encoding": encoding }),
      ETag: tag,
      Vary: "Accept-Encoding",
    });
    response.end(unchanged ? undefined : bytes);
    return true;
  }

  #body(file: string, encoding: Encoding, stamp: string) {
    const key = `${encoding} ${file}`;
    const known = this.#bodies.get(key);
    if (known?.stamp === stamp) return known.body;
    const body = readFile(file)
      .then(ENCODERS[encoding])
      .then((bytes) => ({ bytes, tag: `"${createHash("sha256").update(bytes).digest("base64url")}"` }));
    this.#bodies.set(key, { stamp, body });
    body.catch(() => this.#bodies.delete(key));
    return body;
  }
}

function encodingFor({ headers }: IncomingMessage): Encoding {
  const accepted = String(headers["accept-encoding"])
    .split(",")
    .filter((item) => !/;\s*q=0(\.0*)?\s*$/.test(item))
    .map((item) => item.split(";")[0]?.trim());
  return (["br", "gzip"] as const).find((encoding) => accepted.includes(encoding)) ?? "identity";
}
