import { OkfError } from "../../core/errors.ts";
import { memberOf } from "../../core/governance/governance.ts";
import { findMember } from "../../core/people/members.ts";
import { removeDevice, removeMember } from "../../core/people/requests.ts";
import type { CommandSpec } from "../command.ts";
import { askKeeper } from "../people/keeper.ts";

export default {
  examples: ["okfhub remove-writer scribe", "okfhub remove-writer 5f1c09aa --device"],
  define: (command, context) =>
    command
      .argument("<who>", "a member's name, or the start of one of its keys, or of a key that is not admitted")
      .option("--device", "remove only the device with this key, such as a lost one")
      .action((who: string, { device }: { device?: true }) =>
        askKeeper(context, async (replica) => {
          const { governance, log } = replica;
          const keys = new Set([...governance.devices.map(({ id }) => id), ...log.heads.keys()]);
          const [writer, ...others] = [...keys].filter(
            (key) => who.length >= 4 && key.startsWith(who.toLowerCase()),
          );
          if (writer && others.length === 0 && (device || !memberOf(governance, writer))) {
            await removeDevice(replica, writer);
            return () => ({ facts: { writer }, line: `Removed the device ${writer}.` });
          }
          if (device)
            throw new OkfError("not-found", "That is not one device's key. `okfhub writers` lists them.");
          const { id, name } = findMember(governance, who);
          await removeMember(replica, id);
          const line = `Removed ${name}. What the keeper had of their changes stays: see \`okfhub undo\`.`;
          return () => ({ facts: { member: id, name }, line });
        }),
      ),
} satisfies CommandSpec;
