import { type Command, Option } from "commander";
import { type Role, ROLES } from "../../core/governance/ops.ts";
import type { Terms } from "../../core/people/terms.ts";
import { wholeNumber } from "../command.ts";

export interface TermOptions {
  readonly role?: Role;
  readonly namespace?: readonly string[] | false;
  readonly rate?: number | false;
  readonly review?: boolean;
}

const HOURS_IN: Record<string, number | undefined> = { m: 1 / 60, h: 1, d: 24, w: 7 * 24 };

/** `30m`, `12h`, `7d` or `2w`, in hours. */
export function hoursIn(text: string): number | undefined {
  const [, count, unit = ""] = /^(\d+(?:\.\d+)?) ?([mhdw])$/.exec(text) ?? [];
  const hours = HOURS_IN[unit];
  return hours && Number(count) * hours;
}

export const withTerms = (command: Command): Command =>
  command
    .addOption(new Option("--role <role>", "what it may do").choices(ROLES))
    .option(
      "--namespace <folder>",
      "let it write only in this folder or file; repeat for more",
      (folder, earlier?: string[] | false) => [...(earlier || []), folder],
    )
    .option("--rate <records>", "take at most so many records a minute from it", wholeNumber)
    .option("--review", "hold its changes until somebody accepts them");

export const termsFrom = ({ role, namespace, rate, review }: TermOptions): Terms & { role?: Role } => ({
  role,
  namespaces: namespace === false ? null : namespace,
  rate: rate === false ? null : rate,
  review,
});

export function describeTerms({ role, namespaces, rate, review }: Terms & { role: Role }): string {
  const terms = [review && "under review", namespaces && `only in ${namespaces.join(" and ")}`];
  return [role, ...terms, rate && `${rate} records a minute`].filter(Boolean).join(", ");
}
