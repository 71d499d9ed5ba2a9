import * as z from "zod/mini";
import { messageOf } from "../../core/errors.ts";
import { digestOf } from "../../core/log/record.ts";
import type { Replica } from "../../core/replica.ts";
import type { Rejected } from "../../core/sync/frames.ts";
import { explainRejection } from "../../core/sync/reasons.ts";
import type { Output } from "../output.ts";
import type { Home } from "../replica/home.ts";
import { Setting } from "../replica/settings.ts";
import { spell } from "./address.ts";
import type { Remote } from "./remotes.ts";
import { trustKey } from "./trust.ts";

const entryShape = z.object({
  key: z.string(),
  url: z.string(),
  op: z.string(),
  digest: z.string(),
  reason: z.string(),
});
type Reported = z.infer<typeof entryShape>;

const reported = new Setting<Reported[]>("reported-rejections", z.array(entryShape), []);

/** A damaged file only means that rejections are reported again. */
export function readReported(home: Home): Reported[] {
  try {
    return reported.read(home);
  } catch {
    return [];
  }
}

export function forgetReported(home: Home, remote?: Remote): void {
  const key = remote && trustKey(home, remote.address);
  reported.write(home, key ? readReported(home).filter((entry) => entry.key !== key) : []);
}

export interface Rejection {
  readonly op: string;
  readonly reason: string;
  readonly message: string;
  readonly already_reported: boolean;
}

const identity = ({ key, op, digest, reason }: Reported) => [key, op, digest, reason].join();

/** Each rejection is news once for each remote. It is remembered only after `report` has shown it. */
export async function reportRejections(
  { replica, home, remote, out }: { replica: Replica; home: Home; remote: Remote; out: Output },
  rejected: readonly Rejected[],
  report: (rejections: readonly Rejection[]) => void,
): Promise<void> {
  const [key, url] = [trustKey(home, remote.address), spell(remote.address)];
  const known = new Set(readReported(home).map(identity));
  const fresh: Reported[] = [];
  const rejections: Rejection[] = [];
  for (const { id: op, reason } of rejected) {
    const record = await replica.log.get(op);
    const entry = record && { key, url, op, digest: digestOf(record), reason };
    const isKnown = entry !== undefined && known.has(identity(entry));
    if (entry && !isKnown) fresh.push(entry);
    rejections.push({ op, reason, message: explainRejection({ id: op, reason }), already_reported: isKnown });
  }
  report(rejections);
  try {
    if (fresh.length > 0) reported.write(home, [...readReported(home), ...fresh]);
  } catch (error) {
    out.warn(`These rejections will be reported again: ${messageOf(error)}`);
  }
}
