/** The links that people pass around. Secrets are in the fragment, which a browser sends to nobody. */
import type { Bytes } from "../bytes.ts";
import { OkfError } from "../errors.ts";
import { isVaultId, type VaultId } from "../ids.ts";
import type { Random } from "../ports.ts";

export interface VaultLink {
  /** An origin, such as `https://wiki.example.org`. */
  readonly hub: string;
  readonly vault: VaultId;
  /** Admits one device. */
  readonly invite?: string;
  /** An encrypted vault's key. */
  readonly key?: Bytes;
}

/** An operator's leave to put one vault on a hub. */
export interface HostingLink {
  readonly hub: string;
  readonly ticket: string;
}

const SECRET = /^[\w-]{22}$/;
const KEY = /^[\w-]{43}$/;

const spell = (bytes: Bytes) =>
  btoa(String.fromCharCode(...bytes))
    .replaceAll("+", "-")
    .replaceAll("/", "_")
    .replaceAll("=", "");
const unspell = (text: string) =>
  Uint8Array.from(atob(text.replaceAll("-", "+").replaceAll("_", "/")), (byte) => byte.charCodeAt(0));

export const newSecret = (random: Random): string => spell(random(16));

export function formatLink({ hub, vault, invite, key }: VaultLink): string {
  const fragment = new URLSearchParams({
    ...(invite && { invite }),
    ...(key && { key: spell(key) }),
  }).toString();
  return `${hub}/v/${vault}${fragment && `#${fragment}`}`;
}

export const formatHostingLink = ({ hub, ticket }: HostingLink): string => `${hub}/#host=${ticket}`;

/** Reads an address as mail and chat programs hand it over: wrapped, quoted, or ending a sentence. */
function readUrl(text: string): { url: URL; fragment: URLSearchParams } | undefined {
  const address = /^[<("']*((?:http|ws)s?:\/\/.*?)[>)"'.,]*$/i.exec(text.replace(/\s/g, ""))?.[1] ?? "";
  if (!URL.canParse(address)) return undefined;
  const url = new URL(address.replace(/^ws/i, "http"));
  return { url, fragment: new URLSearchParams(url.hash.slice(1)) };
}

/** A hub's origin, from any address on it. */
export function hubOf(text: string): string {
  const hub = readUrl(text)?.url.origin;
  if (hub) return hub;
  throw new OkfError(
    "invalid",
    "A hub's address starts with https:// or http://, as in https://wiki.example.org.",
  );
}

/** An invite link, or the address of a vault or of any of its pages. The error never repeats the text. */
export function parseLink(text: string): VaultLink {
  const read = readUrl(text);
  const [, area, vault = ""] = read?.url.pathname.split("/") ?? [];
  const [invite, key] = ["invite", "key"].map((name) => read?.fragment.get(name) ?? undefined);
  const whole = (invite === undefined || SECRET.test(invite)) && (key === undefined || KEY.test(key));
  if (!read || area !== "v" || !isVaultId(vault) || !whole) {
    throw new OkfError("bad-invite", "That is not a whole invite link. Copy all of it, or ask for another.");
  }
  return { hub: read.url.origin, vault, invite, key: key === undefined ? undefined : unspell(key) };
}

export function parseHostingLink(text: string): HostingLink {
  const read = readUrl(text);
  const ticket = read?.fragment.get("host") ?? "";
  if (read && SECRET.test(ticket)) return { hub: read.url.origin, ticket };
  throw new OkfError(
    "bad-invite",
    'That is not a hosting link. The hub\'s operator makes one with "okfhub hub allow".',
  );
}
