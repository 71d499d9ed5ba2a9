/**
 * A browser that evicts an origin's storage takes all of it, and leaves the cookies. So a cookie for each vault is
 * how the app can tell an evicted vault from one that was never here.
 */
import type { VaultId } from "../../core/ids.ts";

const PREFIX = "okfhub-held-";
/** The longest that browsers allow. */
const LIFE_SECONDS = 400 * 24 * 60 * 60;

const nameOf = (id: VaultId) => PREFIX + id.slice(0, 8);

function setCookie(id: VaultId, seconds: number) {
  document.cookie = `${nameOf(id)}=1; Path=/; Max-Age=${seconds}; SameSite=Strict`;
}

export const noteHeld = (id: VaultId): void => setCookie(id, LIFE_SECONDS);
export const noteRemoved = (id: VaultId): void => setCookie(id, 0);
export const wasHeld = (id: VaultId): boolean => document.cookie.includes(`${nameOf(id)}=`);
