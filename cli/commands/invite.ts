import { InvalidArgumentError, Option } from "commander";
import { renderUnicodeCompact } from "uqr";
import { OkfError } from "../../core/errors.ts";
import { keyOf } from "../../core/people/found.ts";
import { createInvite, INVITE_HOURS, withdrawInvite } from "../../core/people/invites.ts";
import { findMember } from "../../core/people/members.ts";
import type { Replica } from "../../core/replica.ts";
import { localTime } from "../../core/wording.ts";
import type { CommandSpec, Context } from "../command.ts";
import { servedAt } from "../hub/data.ts";
import { centralRemote, reachKeeper } from "../people/keeper.ts";
import { hoursIn, type TermOptions, termsFrom, withTerms } from "../people/terms.ts";
import type { Home } from "../replica/home.ts";
import { withReplica } from "../replica/open.ts";

interface Options extends TermOptions {
  readonly name?: string;
  readonly agent?: true;
  readonly device?: true;
  readonly for?: string;
  readonly expires: number;
  readonly url?: string;
  readonly qr?: true;
  readonly withdraw?: string;
}

const NEWCOMER_OPTIONS = ["name", "agent", "role", "namespace", "rate", "review"];

function span(text: string): number {
  const hours = hoursIn(text);
  if (!hours) throw new InvalidArgumentError("Give a span, as in 30m, 12h or 7d.");
  return hours;
}

function hubFor(home: Home): string {
  const address = centralRemote(home)?.address;
  const hub = address?.kind === "hub" ? address.hub : servedAt.read(home);
  if (hub) return hub;
  throw new OkfError(
    "usage",
    "No hub serves this vault yet. Start one with `okfhub up .`, or give its --url.",
  );
}

async function invite(context: Context, replica: Replica, home: Home, options: Options): Promise<void> {
  const { out } = context;
  const member = options.for === undefined ? undefined : findMember(replica.governance, options.for).id;
  const { link, id, expires } = await createInvite(replica, {
    ...termsFrom(options),
    hub: options.url ?? hubFor(home),
    member: options.device ? "self" : member,
    name: options.name,
    kind: options.agent ? "agent" : "person",
    hours: options.expires,
  });
  const pending = !(await reachKeeper(replica, home, context));
  const code = options.qr ? [renderUnicodeCompact(link, { border: 2 })] : [];
  out.result({ invite: link, id, expires: new Date(expires).toISOString(), pending }, [...code, link]);
  out.notice(`It admits one device, until ${localTime(expires)}.`);
  if (pending) out.warn("It works once the hub has heard of it: run `okfhub sync`.");
  if (replica.governance.keyId === undefined) return;
  out.notice(
    keyOf(replica)
      ? "It holds the vault's key, which never expires: send it privately."
      : "The guest also needs the vault's recovery key.",
  );
}

async function withdraw(context: Context, replica: Replica, home: Home, typed: string): Promise<void> {
  const named = replica.governance.invites.find(({ id }) => typed.length >= 4 && id.startsWith(typed));
  const id = named?.id ?? typed;
  await withdrawInvite(replica, id);
  const pending = !(await reachKeeper(replica, home, context));
  const line = pending ? "It is void once the hub has heard: run `okfhub sync`." : "That invite is void.";
  context.out.result({ withdrawn: id, pending }, [line]);
}

export default {
  examples: [
    "okfhub invite --role reader --expires 1d",
    "okfhub invite --device --qr",
    "okfhub invite --name scribe --agent --namespace drafts --review",
  ],
  define: (command, context) =>
    withTerms(command)
      .option("--name <name>", "what to call the guest (default: the guest says)")
      .option("--agent", "the guest is an AI agent")
      .addOption(
        new Option("--device", "invite another device of your own").conflicts([...NEWCOMER_OPTIONS, "for"]),
      )
      .addOption(
        new Option("--for <member>", "invite another device of a member").conflicts(NEWCOMER_OPTIONS),
      )
      .addOption(
        new Option("--expires <span>", "as in 30m, 12h or 7d").argParser(span).default(INVITE_HOURS, "7d"),
      )
      .option("--url <url>", "the hub's address (default: this vault's hub)")
      .option("--qr", "draw the link as a code to scan")
      .option("--withdraw <id>", "void an invite instead; `okfhub writers` lists them")
      .action((options: Options) =>
        withReplica(context, (replica, home) =>
          options.withdraw === undefined
            ? invite(context, replica, home, options)
            : withdraw(context, replica, home, options.withdraw),
        ),
      ),
} satisfies CommandSpec;
