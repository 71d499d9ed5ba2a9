import type { Replica } from "../replica.ts";
import { type Rejected, MIB } from "./frames.ts";
import type { RefusedBlob } from "./options.ts";

const REASONS: Readonly<Record<string, string>> = {
  equivocation: "another record has its place. Run `okfhub reid --rescue` to keep your changes",
  "lamport-violation":
    "it does not follow the records that it depends on. Upgrade okfhub and redo the change",
  "bad-signature": "its signature does not hold. Run `okfhub check --store` on the replica that sent it",
  "bad-seq": "it does not continue its writer's count. Upgrade okfhub and redo the change",
  "wrong-vault": "it belongs to another vault. Check the remote's address",
  forbidden: "its author may not write there. Ask an admin for the writer role",
  incomplete: "something that it depends on did not come. Sync again",
};

/** Why a record was not taken, and what to do. */
export const explainRejection = ({ id, reason }: Rejected): string =>
  `Record ${id} was not taken: ${Object.hasOwn(REASONS, reason) ? REASONS[reason] : reason}.`;

const megabytes = (bytes: number) => `${Number((bytes / MIB).toPrecision(3))} MiB`;

export type RefusedFile = RefusedBlob & { readonly path: string; readonly message: string };

/** Names the files whose bytes the peer did not take. One that has since been deleted or replaced is left out. */
export async function refusedFiles(
  { pages }: Replica,
  blobs: readonly RefusedBlob[],
): Promise<RefusedFile[]> {
  if (blobs.length === 0) return [];
  const attachments = (await pages.list()).filter(({ attachment }) => attachment).map(({ id }) => id);
  return (await pages.getMany(attachments)).flatMap(({ path, attachment }) => {
    const blob = blobs.find(({ id }) => id === attachment?.blob);
    if (!blob) return [];
    const why =
      blob.reason === "too-large"
        ? `it is ${megabytes(blob.size)}, and the other side takes ${megabytes(blob.limit)} at most`
        : "its copy here is damaged";
    return { ...blob, path, message: `${path} is not synced: ${why}. Replace it or delete it.` };
  });
}
