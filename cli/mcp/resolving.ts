/** The tool that settles a conflict, a collision of names or a replaced value. */
import * as z from "zod";
import type { Draft } from "../../core/change/draft.ts";
import { OkfError } from "../../core/errors.ts";
import { findPage } from "../../core/intents/find.ts";
import { emitFile } from "../../core/okf/file.ts";
import { unifiedDiff } from "../../core/text/words.ts";
import type { Page } from "../../core/vault/page.ts";
import type { Flag } from "../../core/view/flags.ts";
import { hash } from "../../wasm/hash.ts";
import type { Desk } from "./desk.ts";
import { generatedBy } from "./provenance.ts";
import { clip, lines, MAX_REPLY, spelled } from "./reply.ts";
import { PENDING } from "./revise.ts";
import { note, page, tool } from "./tool.ts";

type Keep = "page" | "other" | "both";

interface Dispute {
  readonly page: Page;
  readonly story: string;
  readonly texts: readonly [page: string, other: string];
  settle(draft: Draft, keep: Keep): Promise<void>;
}

function disputeOf(desk: Desk, flag: Flag): Dispute | undefined {
  if (flag.kind === "conflict") {
    const { page, conflict } = flag;
    return {
      page,
      story: `An edit by ${desk.credit(conflict.by)} overlaps the page's text.`,
      texts: [page.body, conflict.body],
      settle: (draft, keep) => draft.resolve(page.id, conflict.tip, keep === "other" ? "tip" : keep),
    };
  }
  if (flag.kind === "collision") {
    const { holder, page: copy } = flag;
    return {
      page: holder,
      story: `${spelled(copy.path)} was given the same path. The one that is not kept goes to the trash.`,
      texts: [emitFile(holder), emitFile(copy)],
      settle: (draft, keep) =>
        keep === "both" ? draft.combine(holder.id, copy.id) : draft.delete(keep === "page" ? copy : holder),
    };
  }
  if (flag.kind !== "clobber") return undefined;
  const { page, key, lost } = flag;
  const held = key === undefined ? page.claim : page.fields.find((field) => field.key === key)?.source;
  return {
    page,
    story: `Its ${key === undefined ? "path" : "field"} was replaced by somebody who had not seen the other value.`,
    texts: [held ?? "", lost ?? ""],
    settle(draft, keep) {
      if (keep === "both")
        throw new OkfError("invalid", 'There is room for one value. Keep "page" or "other".');
      return draft.settleClobber(page.id, key, keep === "page" ? "current" : { lost });
    },
  };
}

export const resolve = tool(
  "writes",
  "With only a page, shows its open conflict. With keep and the id shown, settles it. " +
    "To write a blend, keep one side or both and then edit the page.",
  { page, keep: z.enum(["page", "other", "both"]).optional(), id: z.string().max(100).optional(), note },
  async (desk, args) => {
    const { replica } = desk;
    const found = await findPage(replica, args.page);
    const flags = (await replica.pages.flags()).filter(
      (flag) => flag.page?.id === found.id || (flag.kind === "collision" && flag.holder.id === found.id),
    );
    const [dispute, ...others] = flags.flatMap((flag) => disputeOf(desk, flag) ?? []);
    if (!dispute) return `${spelled(found.path)} has no open conflict.`;
    const { keep } = args;
    const id = hash("dispute", JSON.stringify(dispute.texts)).slice(0, 8);
    if (keep === undefined || args.id !== id) {
      const shown = lines(
        dispute.story,
        `To settle it, pass id="${id}" and keep. Below, - is "page" and + is "other".`,
        clip(unifiedDiff(...dispute.texts), MAX_REPLY),
      );
      if (keep === undefined) return shown;
      throw new OkfError(
        "invalid",
        `Nothing was changed: that is not the id of the conflict as it stands.\n${shown}`,
      );
    }
    const pending = await replica.change(async (draft) => {
      const before = dispute.page;
      await dispute.settle(draft, keep);
      const after = await draft.get(before.id);
      if (after && !after.deleted && emitFile(after) !== emitFile(before))
        await draft.save(after, generatedBy(desk, after));
      return after?.pending;
    }, args);
    return lines(
      `Settled. Read the page for its rev.`,
      others.length > 0 && `It has ${others.length} more: call resolve again.`,
      pending && PENDING,
    );
  },
);
