import { listPeople, type MemberListing, type People } from "../../core/people/members.ts";
import { localTime } from "../../core/wording.ts";
import type { CommandSpec } from "../command.ts";
import { type Line, styled } from "../output.ts";
import { describeTerms } from "../people/terms.ts";
import { withReplica } from "../replica/open.ts";

export default {
  examples: ["okfhub writers", "okfhub writers --json"],
  define: (command, context) =>
    command.action(() =>
      withReplica(context, async (replica) => {
        const people = await listPeople(replica);
        context.out.result({ writer: replica.writer, ...people }, linesOf(people, replica.writer));
      }),
    ),
} satisfies CommandSpec;

function linesOf({ members, waiting, invites, requests }: People, own: string): Line[] {
  const section = (title: string, lines: Line[]) =>
    lines.length > 0 ? ["", styled("bold", title), ...lines] : [];
  const nameOf = (id: string) => members.find((member) => member.id === id)?.name ?? id;
  const isListed = members.some((member) => member.own) || waiting.some(({ writer }) => writer === own);
  return [
    ...members.flatMap(memberLines),
    ...section(
      "Not admitted: see `okfhub add-writer`",
      [...waiting, ...(isListed ? [] : [{ writer: own, ops: 0 }])].map(
        ({ writer, ops }) => `  ${writer}  ${ops} held${writer === own ? ", this device" : ""}`,
      ),
    ),
    ...section(
      "Open invites",
      invites.map(({ id, expires, for: guest }) => {
        const whom =
          "member" in guest
            ? `a device of ${nameOf(guest.member)}`
            : `${guest.name ?? "anybody"} as ${guest.role}`;
        return `  ${id.slice(0, 8)}  ${whom}, until ${localTime(expires)}`;
      }),
    ),
    ...section(
      "Waiting for the keeper: see `okfhub sync`",
      requests.map(
        ({ change }) =>
          `  ${change.kind} ${"member" in change ? nameOf(change.member) : "writer" in change ? change.writer : ""}`,
      ),
    ),
  ];
}

function memberLines(member: MemberListing): Line[] {
  const { name, kind, removed, devices } = member;
  const facts = [...(kind === "person" ? [] : [kind]), removed ? "removed" : describeTerms(member)];
  return [
    [styled(removed ? "dim" : "bold", name), `  ${facts.join(", ")}`],
    ...devices.map((device) => {
      const notes = [
        device.name,
        device.own && "this device",
        device.keeper && "keeper",
        device.removed && "removed",
      ];
      return styled("dim", `  ${device.writer}  ${notes.filter(Boolean).join(", ")}`.trimEnd());
    }),
  ];
}
