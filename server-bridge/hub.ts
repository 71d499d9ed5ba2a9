import type { IncomingMessage } from "node:http";
import type { VaultId } from "../core/ids.ts";
import type { Caller, Visit } from "../core/sync/login.ts";
import { isLocal, type Naming } from "./addresses.ts";
import type { Limits } from "./limits.ts";
import type { HubEvent, Metrics } from "./metrics.ts";

export interface Located extends Pick<Visit, "sponsored" | "operator"> {
  /** The program and arguments that serve the vault's channels on stdio. */
  readonly command: readonly [string, ...string[]];
}

export interface HubOptions extends Naming {
  /** 0 picks a free one. */
  readonly port: number;
  readonly tls?: { readonly cert: Buffer; readonly key: Buffer };
  /** The built app. */
  readonly appDir: string;
  readonly metricsToken: string;
  /** `auto` compresses unless the device is on this machine. */
  readonly compression?: "auto" | "always" | "never";
  readonly limits?: Partial<Limits>;
  /** Fails with the reason to give the caller, if the hub has no such vault. */
  readonly locate: (vault: VaultId, caller: Caller) => Located;
  readonly log: (event: HubEvent) => void;
}

/** What the parts of a running bridge share. */
export interface Hub extends HubOptions {
  readonly limits: Limits;
  readonly metrics: Metrics;
}

export function compresses(hub: Hub, request: IncomingMessage): boolean {
  return hub.compression === "always" || (hub.compression !== "never" && !isLocal(request, hub));
}
