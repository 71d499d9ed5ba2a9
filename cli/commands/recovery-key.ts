import { OkfError } from "../../core/errors.ts";
import { recoveryKey } from "../../core/people/found.ts";
import type { CommandSpec } from "../command.ts";
import { withReplica } from "../replica/open.ts";

export default {
  examples: ["okfhub recovery-key"],
  define: (command, context) =>
    command.action(() =>
      withReplica(context, (replica) => {
        if (replica.governance.keyId === undefined)
          throw new OkfError("invalid", "This vault is not encrypted, and needs no key.");
        const key = recoveryKey(replica);
        if (!key)
          throw new OkfError(
            "no-key",
            "This replica lacks the vault's key. Run this on a device that can read the pages.",
          );
        context.out.result({ recoveryKey: key }, [key]);
      }),
    ),
} satisfies CommandSpec;
