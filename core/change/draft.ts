import { toHex, toUtf8 } from "../bytes.ts";
import { OkfError } from "../errors.ts";
import type { OpKey, PageId, RevisionId, Version } from "../ids.ts";
import type { Content } from "../okf/content.ts";
import type { Random } from "../ports.ts";
import { applyPatch, type Patch } from "../text/patch.ts";
import type { CheckpointOp, PageOp } from "../vault/ops.ts";
import type { Attachment, Authorship, Page, Shown } from "../vault/page.ts";
import { mintedId } from "../vault/verdict.ts";
import { versionOf, versionOfState } from "../vault/version.ts";
import { claimantsOf } from "../view/claims.ts";
import { mergeTips, readPage, readPageAt, stateOf } from "../view/present.ts";
import { type Commit, ownStanding } from "../view/view.ts";
import {
  acceptance,
  combination,
  type Keep,
  resolution,
  restoration,
  settlement,
  unclobbering,
} from "./decisions.ts";
import { frontmatterOps, revised } from "./edits.ts";
import type { Recorder } from "./recorder.ts";
import { refusalOf } from "./refusals.ts";

export type NewFile = {
  readonly path: string;
  /** An id to adopt. Without one, and for a writer confined to some folders, a fresh id is minted. */
  readonly id?: PageId;
  /** Where the path is taken, become a conflicted copy rather than fail. */
  readonly collide?: boolean;
} & ({ readonly content: Content } | { readonly attachment: Attachment });

type Tips = Pick<Shown, "id" | "tips">;

/**
 * One change in the making. Its reads see its own earlier ops. An op that would not count throws, and then
 * the whole change must be given up: check first for whatever a caller means to survive.
 */
export class Draft {
  readonly #recorder: Recorder;
  readonly #view: Commit;
  readonly #random: Random;

  constructor(recorder: Recorder, random: Random) {
    this.#recorder = recorder;
    this.#view = recorder.commit;
    this.#random = random;
  }

  get(id: PageId): Promise<Page | undefined> {
    return readPage(this.#view, id);
  }

  at(path: string): Promise<Page | undefined> {
    return readPageAt(this.#view, path);
  }

  async create(file: NewFile): Promise<PageId> {
    const path = file.path.normalize();
    const { page, salt } = file.id && !ownStanding(this.#view).namespaces ? { page: file.id } : this.#mint();
    if (!file.collide) await this.#assertFree(path, page);
    const content =
      "content" in file
        ? { frame: file.content.frame, fields: file.content.fields, text: toUtf8(file.content.body) }
        : { fields: [], attachment: file.attachment };
    await this.#add([{ op: "create", page, salt, path, ...content }]);
    return page;
  }

  /**
   * Records how `content` differs from what its author was shown, and so overwrites nothing that they had not
   * seen. Returns the base for their next save: what they have before them, not the merged page.
   */
  async save(shown: Shown, content: Content, options?: { reverts?: true }): Promise<Shown> {
    const state = await stateOf(this.#view, shown.id);
    await this.#add(frontmatterOps(shown.id, state.fields, shown, content));
    const tips = await this.setBody(shown, content.body, options);
    const { frame, fields } = content;
    return { id: shown.id, version: versionOf(tips, state.path.value, content), tips, frame, fields };
  }

  /** Returns the tips for the author's next save to cite. */
  async setBody(
    { id, tips }: Tips,
    body: string,
    options?: { reverts?: true },
  ): Promise<readonly RevisionId[]> {
    if ((await mergeTips(this.#view, id, tips)).text === body) return tips;
    return this.#revise({ id, tips }, body, options);
  }

  /** `setBody` for an author who has only the difference at hand. The same patch again changes nothing. */
  async patchBody(shown: Tips, patch: Patch): Promise<readonly RevisionId[]> {
    const body = applyPatch((await mergeTips(this.#view, shown.id, shown.tips)).text, patch);
    if (body === undefined)
      throw new OkfError("invalid", "This edit does not fit the page. Open the page again.");
    return this.setBody(shown, body);
  }

  async replaceAttachment({ id, tips }: Tips, attachment: Attachment): Promise<readonly RevisionId[]> {
    if ((await mergeTips(this.#view, id, tips, true)).text === attachment.digest) return tips;
    return this.#revise({ id, tips }, attachment);
  }

  /** Rewrites no links. `was` is the path that the author saw, where that may not be the present one. */
  async move(id: PageId, to: string, options: { was?: string; collide?: boolean } = {}): Promise<void> {
    const [path, now] = [to.normalize(), (await stateOf(this.#view, id)).path.value];
    if (path === now) return;
    if (!options.collide) await this.#assertFree(path, id);
    await this.#add([{ op: "path", page: id, path, was: [options.was ?? now] }]);
  }

  /** To delete a page again, having seen what was written to it meanwhile, confirms the deletion. */
  async delete({ id, version }: { id: PageId; version: Version }): Promise<void> {
    const state = await stateOf(this.#view, id);
    if (state.deleted?.unseen === false) return;
    const confirms = state.deleted && (await this.get(id))?.version === version;
    await this.#add([{ op: "delete", page: id, seen: confirms ? versionOfState(state) : version }]);
  }

  async undelete(id: PageId): Promise<void> {
    if ((await stateOf(this.#view, id)).deleted) await this.#add([{ op: "undelete", page: id }]);
  }

  /** Ends the open conflict over one tip. */
  async resolve(id: PageId, tip: RevisionId, keep: Keep): Promise<void> {
    await this.#add(await resolution(this.#view, id, tip, keep));
  }

  /** Ends a collision in one step: the holder gets both texts, and the loser is deleted. */
  async combine(holder: PageId, loser: PageId): Promise<void> {
    await this.#add(await combination(this.#view, holder, loser));
  }

  /** Chooses between a field's value, or without a key the path, and those that it replaced unseen. */
  async settleClobber(
    id: PageId,
    key: string | undefined,
    keep: "current" | { lost: string | null },
  ): Promise<void> {
    await this.#add(await unclobbering(this.#view, id, key, keep));
  }

  /** Gives a page the fields and text that it had just after an op, and takes it out of the trash. */
  async restore(id: PageId, op: OpKey): Promise<void> {
    await this.#add(await restoration(this.#view, id, op));
  }

  /** `entry` is a canonical entry of `verified`. */
  async verify({ id, tips }: Tips, entry: string): Promise<void> {
    await this.#add([{ op: "verify", page: id, tips, entry }]);
  }

  /** `proposal` is its last op, so that nobody accepts more than they were shown. */
  async accept(id: PageId, proposal: Authorship): Promise<void> {
    await this.#add(await acceptance(this.#view, id, proposal));
  }

  async dismiss(id: PageId, proposal: Authorship): Promise<void> {
    await this.#add([settlement(this.#view, id, proposal, false)]);
  }

  /** Publishes a name for the vault as of each writer's counter. */
  async checkpoint(name: string, heads: CheckpointOp["heads"], note?: string): Promise<void> {
    await this.#add([{ op: "checkpoint", name, note, heads }]);
  }

  #mint(): { page: PageId; salt?: string } {
    const salt = toHex(this.#random(12));
    return { page: mintedId(this.#view.writer, salt), salt };
  }

  async #revise({ id, tips }: Tips, content: string | Attachment, options?: { reverts?: true }) {
    const op = await revised(this.#view, id, tips, content);
    await this.#add([{ op: "body", ...op, reverts: options?.reverts }]);
    return [op.revision];
  }

  async #assertFree(path: string, id: PageId): Promise<void> {
    const claimants = await claimantsOf(this.#view, path);
    const [holder] = claimants;
    if (holder && !claimants.some((claimant) => claimant.id === id)) {
      throw new OkfError("exists", `${JSON.stringify(holder.path)} already exists. Choose another name.`);
    }
  }

  async #add(ops: readonly (PageOp | CheckpointOp)[]): Promise<void> {
    for (const op of ops) {
      const { verdict } = await this.#recorder.add(op);
      if (!verdict) continue;
      const path = "path" in op ? op.path : "page" in op ? (await this.get(op.page))?.path : undefined;
      const refusal = refusalOf(
        verdict,
        path === undefined ? "this change" : JSON.stringify(path.slice(0, 200)),
      );
      if (refusal) throw refusal;
    }
  }
}
