import { type Command, Option } from "commander";
import { TRUST_TIERS } from "../../core/okf/facts.ts";
import type { Summary } from "../../core/search/summary.ts";

export const withFilters = (command: Command): Command =>
  command
    .option("--type <type>", "only pages of this type")
    .option("--tag <tag>", "only pages with this tag, or one nested in it")
    .option("--status <status>", "only pages that are draft, stable or deprecated")
    .addOption(new Option("--trust <tier>", "only pages of this trust tier").choices(TRUST_TIERS))
    .option("--stale", "only stale pages");

/** What sets a page apart from a stable, fresh and unverified one. */
export const standingOf = ({ status, trust, stale }: Summary): string =>
  [status !== "stable" && status, trust !== "unverified" && trust, stale && "stale"]
    .filter(Boolean)
    .join(", ");

export const summaryJson = <Page extends Summary>({ fields, changed, ...page }: Page) => ({
  ...page,
  changed: { ...changed, at: new Date(changed.at) },
  fields: Object.fromEntries(fields),
});
