import { lookup } from "mrmime";
import type { Chunks } from "../core/log/blobs.ts";

/** Types that a browser would run scripts in. SVG is the exception that pages need, and is safe as an image. */
const ACTIVE = /html|xml|script/;

/** The media type to show a file as. */
export function mediaTypeOf(path: string): string {
  const type = lookup(path) ?? "application/octet-stream";
  const inert = type === "image/svg+xml" || !(ACTIVE.test(type) || type.startsWith("text/"));
  return inert ? type : "text/plain; charset=utf-8";
}

/** The browser keeps a large blob on disk, so this takes little memory. */
export async function blobOf(chunks: Chunks, type: string): Promise<Blob> {
  const parts: Blob[] = [];
  for await (const chunk of chunks) parts.push(new Blob([chunk]));
  return new Blob(parts, { type });
}
