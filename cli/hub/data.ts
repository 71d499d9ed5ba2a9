/** What a hub keeps beside the folders that it serves: vaults that were put on it, hosting tickets, its token. */
import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { OkfError } from "../../core/errors.ts";
import { isVaultId, type VaultId, type WriterId } from "../../core/ids.ts";
import { newSecret } from "../../core/people/links.ts";
import { systemRandom } from "../../core/ports.ts";
import { hash } from "../../wasm/hash.ts";
import { configDir } from "../config.ts";
import { type Home, homeAt } from "../replica/home.ts";
import { Setting } from "../replica/settings.ts";
import { readJson, writeJson } from "../store/durable.ts";
import { ifPresent } from "../system-error.ts";

const TICKET_MS = 24 * 60 * 60 * 1000;

export const hubDir = (...parts: string[]): string => join(configDir(), "hub", ...parts);

/** Where `up` last served a replica. One that it has served is central: it never hands the keeper's role over. */
export const servedAt = new Setting<string | undefined>("served", z.string(), undefined);

export const hostedDir = (vault: VaultId): string => hubDir("vaults", vault);

export function hostedHomes(): Home[] {
  const names = ifPresent(() => readdirSync(hubDir("vaults"))) ?? [];
  return names.filter(isVaultId).flatMap((vault) => homeAt(hostedDir(vault)) ?? []);
}

/** Where the hub last ran. */
export const hubAddress = {
  read: () => readJson(hubDir("address.json"), z.string()),
  write: (url: string) => writeJson(hubDir("address.json"), url),
};

/** What a reader of the metrics must present. It is made when it is first asked for. */
export function metricsToken(): string {
  const path = hubDir("metrics-token.json");
  if (readJson(path, z.string()) === undefined) writeJson(path, newSecret(systemRandom));
  return readJson(path, z.string()) ?? "";
}

const ticketShape = z.object({ expires: z.number(), usedFor: z.optional(z.string()) });
const ticketPath = (secret: string) => hubDir("tickets", `${hash("hosting ticket", secret)}.json`);

/** Needs `loadHashing`. */
export function issueTicket(): { ticket: string; expires: number } {
  const [ticket, expires] = [newSecret(systemRandom), Date.now() + TICKET_MS];
  writeJson(ticketPath(ticket), { expires });
  return { ticket, expires };
}

/** If `mayBind`, binds an unused ticket to one vault and one key, which may try again until it expires. */
export function useTicket(secret: string, vault: VaultId, writer: WriterId, mayBind: boolean): boolean {
  const [path, usedFor] = [ticketPath(secret), `${vault} ${writer}`];
  const ticket = readJson(path, ticketShape);
  if (ticket && ticket.expires <= Date.now()) rmSync(path, { force: true });
  if (!ticket || ticket.expires <= Date.now()) return false;
  if (ticket.usedFor !== undefined || !mayBind) return ticket.usedFor === usedFor;
  writeJson(path, { ...ticket, usedFor });
  return true;
}

export const badTicket = (): OkfError =>
  new OkfError("bad-invite", "This hosting link is used or expired. Ask the hub's operator for another.");
