import { chunksOf } from "../core/bundle/source.ts";
import type { Draft } from "../core/change/draft.ts";
import type { PageId } from "../core/ids.ts";
import type { Attachment } from "../core/vault/page.ts";
import { isLocked } from "../core/view/attachments.ts";
import { appliedTo, type Called, forwarding, invoke, lazily } from "./calls.ts";
import { entryOf } from "./registry.ts";
import type { Session } from "./session.ts";
import type { SyncStatus } from "./status.ts";

/** What a tab can ask of an open vault. Whatever the first page does not need is loaded by its first call. */
export const vaultApi = ({ id, replica, link }: Session) => ({
  async about() {
    const { name, hub, cloned, successor } = await entryOf(id);
    const { writer, governance, vault } = replica;
    const locked = isLocked(replica);
    const compacted = (successor ?? governance.sealed) !== undefined;
    return { id, name, hub, writer, governance, locked, compacted, cloned: cloned && vault !== undefined };
  },
  /** After every commit, by any tab. Returns how to stop. */
  subscribe: (listener: (change: { pages: readonly PageId[] }) => void) =>
    replica.subscribe(({ pages }) => listener({ pages })),
  watchStatus: (listener: (status: SyncStatus) => void) => link.watch(listener),
  syncNow: () => link.retry(),

  pages: replica.pages,
  /** Each call is one record, which is durable when the call resolves. */
  edit: forwarding((name, args) => replica.change((draft) => invoke(draft, name, args))) as Called<Draft>,
  catalog: lazily(async () => (await import("../core/search/catalog.ts")).Catalog.of(replica)),
  intents: appliedTo(replica, () => import("../core/intents/index.ts")),
  transfer: appliedTo(replica, () => import("./transfer.ts")),
  links: appliedTo(replica, () => import("../core/browse/links.ts")),
  tree: appliedTo(replica, () => import("../core/browse/tree.ts")),
  table: appliedTo(replica, () => import("../core/browse/table.ts")),
  overview: appliedTo(replica, () => import("../core/browse/overview.ts")),
  undo: appliedTo(replica, () => import("../core/change/undo.ts")),
  checkpoints: appliedTo(replica, () => import("../core/view/checkpoints.ts")),
  templates: appliedTo(replica, () => import("../core/intents/templates.ts")),
  people: appliedTo(replica, () => import("../core/people/index.ts")),

  attach: (file: Blob) => replica.attach(chunksOf(file.stream())),
  async file(attachment: Attachment, path: string) {
    const [{ blobOf, mediaTypeOf }] = await Promise.all([
      import("./media.ts"),
      link.fetchBlob(attachment.blob),
    ]);
    return blobOf(replica.readAttachment(attachment), mediaTypeOf(path));
  },
});

export type VaultApi = ReturnType<typeof vaultApi>;
