/**
 * Secrets that the hub's operator gives out, each good for a day and for one key. They are kept here and not in a
 * log, so a hub that starts signs nothing: one restored from a backup would fork its own chain by that.
 */
import { readdirSync, rmSync } from "node:fs";
import * as z from "zod/mini";
import { OkfError } from "../../core/errors.ts";
import type { VaultId } from "../../core/ids.ts";
import { newSecret } from "../../core/people/links.ts";
import { systemRandom } from "../../core/ports.ts";
import { hash } from "../../wasm/hash.ts";
import { readJson, writeJson } from "../store/durable.ts";
import { ifPresent } from "../system-error.ts";
import { hubDir } from "./data.ts";

const TICKET_MS = 24 * 60 * 60 * 1000;

/** To put a vault on the hub. The other kind of ticket is to join one vault as the operator. */
export const HOSTING = "hosting";
type Purpose = typeof HOSTING | VaultId;

const shape = z.object({ expires: z.number(), usedBy: z.optional(z.string()) });
const pathOf = (purpose: Purpose, secret: string) =>
  hubDir("tickets", `${hash("ticket", `${purpose}\n`, secret)}.json`);

/** Needs `loadHashing`. */
export function issueTicket(purpose: Purpose): { ticket: string; expires: number } {
  for (const name of ifPresent(() => readdirSync(hubDir("tickets"))) ?? []) {
    const path = hubDir("tickets", name);
    if (name.endsWith(".json") && (readJson(path, shape)?.expires ?? 0) <= Date.now())
      rmSync(path, { force: true });
  }
  const [ticket, expires] = [newSecret(systemRandom), Date.now() + TICKET_MS];
  writeJson(pathOf(purpose, ticket), { expires });
  return { ticket, expires };
}

/** If `mayBind`, binds an unused ticket to `user`, who may then try again until it expires. */
export function useTicket(purpose: Purpose, secret: string, user: string, mayBind = true): boolean {
  const path = pathOf(purpose, secret);
  const ticket = readJson(path, shape);
  if (!ticket || ticket.expires <= Date.now()) return false;
  if (ticket.usedBy !== undefined || !mayBind) return ticket.usedBy === user;
  writeJson(path, { ...ticket, usedBy: user });
  return true;
}

export const badTicket = (): OkfError =>
  new OkfError("bad-invite", "This hosting link is used or expired. Ask the hub's operator for another.");
