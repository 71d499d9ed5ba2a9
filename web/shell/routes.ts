import { isVaultId, type VaultId } from "../../core/ids.ts";
import { decoded } from "../../core/okf/references.ts";

/** In a URL a screen's name follows a dot, which no path in a vault can start with. */
const SCREENS = [
  "checkpoints",
  "graph",
  "history",
  "inbox",
  "people",
  "recent",
  "settings",
  "table",
  "tags",
  "trash",
  "wanted",
] as const;

export type ScreenName = (typeof SCREENS)[number];

export type Route =
  | { readonly kind: "start" }
  /** `name` is a path without its final `.md`. A folder's ends in a slash, and the root's is empty. */
  | { readonly kind: "page"; readonly vault: VaultId; readonly name: string }
  | { readonly kind: "screen"; readonly vault: VaultId; readonly screen: ScreenName };

export function routeOf(pathname: string): Route {
  const [, vault = "", rest = ""] = /^\/v\/([^/]+)\/?(.*)$/.exec(pathname) ?? [];
  if (!isVaultId(vault)) return { kind: "start" };
  const screen = SCREENS.find((name) => rest === `.${name}`);
  return screen ? { kind: "screen", vault, screen } : { kind: "page", vault, name: decoded(rest) };
}

/** The URL of a page, an attachment, or a folder given with its final slash. */
export const pageUrl = (vault: VaultId, path = ""): string =>
  `/v/${vault}/${path.replace(/\.md$/, "").split("/").map(encodeURIComponent).join("/")}`;

export function screenUrl(vault: VaultId, screen: ScreenName, query: Record<string, string> = {}): string {
  const search = new URLSearchParams(query).toString();
  return `/v/${vault}/.${screen}${search && `?${search}`}`;
}
