import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { type Command, InvalidArgumentError, Option } from "commander";
import { OkfError } from "../../core/errors.ts";
import { hubOf } from "../../core/people/links.ts";
import type { HubOptions } from "../../server-bridge/hub.ts";
import { LIMITS } from "../../server-bridge/limits.ts";
import type { HubEvent } from "../../server-bridge/metrics.ts";
import { type Context, wholeNumber } from "../command.ts";
import { styled } from "../output.ts";
import { metricsToken } from "./data.ts";
import { byteCount, DEFAULT_VAULT_BYTES } from "./quota.ts";

const DEFAULT_PORT = 4680;
const LEVELS = ["info", "warn", "error"] as const;

export interface ServerOptions {
  readonly port: number;
  readonly host: string;
  readonly publicUrl?: string;
  readonly allowOrigin?: readonly string[];
  readonly tlsCert?: string;
  readonly tlsKey?: string;
  readonly compression: HubOptions["compression"];
  readonly maxConnections: number;
  readonly maxVaultSize: number;
  readonly idle: number;
  readonly log: HubEvent["level"];
}

function port(text: string): number {
  if (wholeNumber(text) > 65_535) throw new InvalidArgumentError("A port is at most 65535.");
  return Number(text);
}

function origin(text: string): string {
  if (!/^https?:\/\/[^/?#@\s]+\/?$/i.test(text) || !URL.canParse(text)) {
    throw new InvalidArgumentError("Give a scheme and a host with no path, as in https://wiki.example.org.");
  }
  return hubOf(text);
}

export const withServerOptions = (command: Command): Command =>
  command
    .option("--port <number>", "the port; 0 picks a free one", port, DEFAULT_PORT)
    .option("--host <address>", "listen here; 0.0.0.0 is every network", "127.0.0.1")
    .option("--public-url <url>", "the address that users reach the hub at, as through a proxy", origin)
    .option("--tls-cert <file>", "serve HTTPS with this PEM certificate chain")
    .option("--tls-key <file>", "and this key")
    .option("--allow-origin <url>", "let pages of another origin connect", (text, earlier?: string[]) => [
      ...(earlier ?? []),
      origin(text),
    ])
    .addOption(
      new Option("--compression <when>", "auto compresses unless the device is on this machine")
        .choices(["auto", "always", "never"])
        .default("auto"),
    )
    .option("--max-connections <number>", "on all vaults together", wholeNumber, LIMITS.connections)
    .addOption(
      new Option("--max-vault-size <size>", "as in 500M or 2G")
        .argParser(byteCount)
        .default(DEFAULT_VAULT_BYTES, "32G"),
    )
    .option(
      "--idle <seconds>",
      "stop a vault's process after so long unused",
      wholeNumber,
      LIMITS.idleMs / 1000,
    )
    .addOption(new Option("--log <level>", "the least level to print").choices(LEVELS).default("warn"));

export function bridgeOptions(options: ServerOptions, context: Context): Omit<HubOptions, "locate"> {
  const { host, port, publicUrl, compression, tlsCert, tlsKey } = options;
  if ((tlsCert === undefined) !== (tlsKey === undefined)) {
    throw new OkfError("usage", "Give --tls-cert and --tls-key together.");
  }
  const read = (path: string) => readFileSync(context.resolve(path));
  return {
    ...{ host, port, publicUrl, compression },
    allowedOrigins: options.allowOrigin,
    tls: tlsCert && tlsKey ? { cert: read(tlsCert), key: read(tlsKey) } : undefined,
    appDir: fileURLToPath(new URL(/* @vite-ignore */ "../web", import.meta.url)),
    metricsToken: metricsToken(),
    // A timer holds 24 days.
    limits: { connections: options.maxConnections, idleMs: Math.min(options.idle * 1000, 2 ** 31 - 1) },
    log: ({ event, level, ...details }) => {
      if (LEVELS.indexOf(level) < LEVELS.indexOf(options.log)) return;
      const time = new Date().toISOString();
      const pairs = Object.entries(details).flatMap(([key, value]) =>
        value === undefined ? [] : ` ${key}=${value}`,
      );
      const line = [styled("dim", `${time} `), styled(level === "info" ? "cyan" : "red", event), ...pairs];
      context.out.result({ event, level, time, ...details }, [line]);
    },
  };
}
