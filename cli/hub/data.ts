/** What a hub keeps beside the folders that it serves: vaults that were put on it, its address and its token. */
import { readdirSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { isVaultId, type VaultId } from "../../core/ids.ts";
import { newSecret } from "../../core/people/links.ts";
import { systemRandom } from "../../core/ports.ts";
import { configDir } from "../config.ts";
import { type Home, homeAt } from "../replica/home.ts";
import { Setting } from "../replica/settings.ts";
import { readJson, writeJson } from "../store/durable.ts";
import { ifPresent } from "../system-error.ts";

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
