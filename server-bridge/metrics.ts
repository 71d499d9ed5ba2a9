const DESCRIPTIONS = {
  connections: "Devices that are connected",
  strangers: "Sockets that have yet to prove a key",
  vault_processes: "Vaults that are being served",
  logins_total: "Logins, by result",
  received_bytes_total: "Bytes from devices, uncompressed",
  sent_bytes_total: "Bytes to devices, uncompressed",
  vault_failures_total: "Vault processes that ended without being asked to",
  http_responses_total: "HTTP responses, by status",
  resident_memory_bytes: "Memory of the hub's own process, without those of its vaults",
};

type Name = keyof typeof DESCRIPTIONS;

/** One line of the hub's log. It never holds a secret, a name or anything of a page. */
export interface HubEvent {
  readonly event: string;
  readonly level: "info" | "warn" | "error";
  readonly [detail: string]: string | number | undefined;
}

/** Counters and gauges, for Prometheus. */
export class Metrics {
  readonly #values = new Map<Name, Map<string, number>>();

  /** `labels` is written as it is, so it must be ours. */
  add(name: Name, amount = 1, labels = ""): void {
    const series = this.#values.get(name) ?? new Map<string, number>();
    this.#values.set(name, series.set(labels, (series.get(labels) ?? 0) + amount));
  }

  render(): string {
    this.#values.set("resident_memory_bytes", new Map([["", process.memoryUsage.rss()]]));
    const lines = Object.entries(DESCRIPTIONS).flatMap(([name, description]) => [
      `# HELP okfhub_${name} ${description}`,
      `# TYPE okfhub_${name} ${name.endsWith("_total") ? "counter" : "gauge"}`,
      ...[...(this.#values.get(name as Name) ?? [["", 0] as const])].map(
        ([labels, value]) => `okfhub_${name}${labels && `{${labels}}`} ${value}`,
      ),
    ]);
    return `${lines.join("\n")}\n`;
  }
}
