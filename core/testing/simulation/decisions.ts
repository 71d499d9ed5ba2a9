/** What people decide: about the flags that they are shown, and, on the keeper, about each other. */
import { requestId } from "../../governance/governance.ts";
import { namespaceOf } from "../../vault/verdict.ts";
import type { Flag } from "../../view/flags.ts";
import { FOLDERS, remove } from "./edits.ts";
import { plantedIn, textsOf } from "./words.ts";
import type { Device, World } from "./world.ts";

export async function settleAny(world: World, device: Device): Promise<void> {
  const flag = world.dice.pick(await device.replica.pages.flags());
  // A flag speaks of the page as it stands, which is not what the author of a pending change is shown.
  if (flag && !(flag.page && (await device.replica.pages.get(flag.page.id)).pending))
    await settle(world, device, flag);
}

export async function settle(world: World, device: Device, flag: Flag): Promise<void> {
  const { dice, words } = world;
  const { replica } = device;
  const { page } = flag;
  switch (flag.kind) {
    case "conflict": {
      const keep = dice.pick(page.attachment ? ["page", "tip"] : ["page", "tip", "both"]);
      const { tip, body } = flag.conflict;
      const resolved = await replica.change(
        async (draft) => (await draft.resolve(page.id, tip, keep), draft.get(page.id)),
      );
      const both = `${page.body}\n${body}`;
      words.record(page.id, both, keep === "page" ? page.body : keep === "tip" ? body : resolved.body);
      if (keep === "both") words.mark(page.id, plantedIn(resolved.body), { copied: true });
      break;
    }
    case "collision":
      if (page.attachment || dice.oneIn(2)) {
        await replica.change((draft) => draft.move(page.id, page.claim.replace(".", `-${words.fresh()}.`)));
      } else {
        await replica.change((draft) => draft.combine(flag.holder.id, page.id));
        words.mark(flag.holder.id, plantedIn(page.body), { copied: true });
        words.mark(page.id, plantedIn(page.body), { trashed: true });
      }
      break;
    case "clobber":
      await replica.change((draft) =>
        draft.settleClobber(page.id, flag.key, dice.pick(["current", { lost: flag.lost }])),
      );
      break;
    case "edited-after-delete":
      await (dice.oneIn(2)
        ? remove(world, device, page)
        : replica.change((draft) => draft.undelete(page.id)));
      break;
    case "proposal": {
      const { proposed, by } = flag;
      const accepts = dice.oneIn(2);
      await replica.change((draft) => draft[accepts ? "accept" : "dismiss"](proposed.id, by));
      const seen = plantedIn(textsOf(proposed));
      if (!accepts)
        words.mark(
          proposed.id,
          seen.filter((word) => !plantedIn(textsOf(page)).includes(word)),
          { removed: true },
        );
      if (accepts && proposed.deleted) words.mark(proposed.id, seen, { trashed: true });
      world.reach(accepts ? "proposal accepted" : "proposal dismissed");
    }
  }
  world.reach(`${flag.kind} settled`);
}

/** The keeper admits, removes, confines, demotes or frees one of `writers`. */
export async function govern(world: World, writers: readonly string[]): Promise<void> {
  const { dice, keeper } = world;
  const writer = dice.pick(writers);
  const confined = { namespaces: [namespaceOf(dice.pick(FOLDERS), world.cipher)] };
  const policy = (role: string, policy: object) => ({ kind: "policy", member: writer, role, policy });
  const change = dice.weighted([
    [1, { kind: "remove-member", member: writer }],
    [1, { kind: "remove-device", writer }],
    [1, policy("reader", {})],
    [3, policy("writer", confined)],
    [4, policy("writer", { review: true })],
    [1, policy("writer", { review: true, ...confined })],
    [3, policy("writer", {})],
  ]);
  await keeper.govern(({ devices }, heads) => {
    if (!devices.some(({ id }) => id === writer)) {
      const profile = { name: writer, kind: "person", role: "writer", policy: {} };
      return [{ op: "add-writer", writer, member: writer, profile }];
    }
    const held = [[writer, heads.get(writer)?.seq ?? 0]];
    const request = requestId({ writer: keeper.writer, seq: heads.get(keeper.writer).seq });
    return [
      { op: "request", change, seen: held },
      { op: "grant", request, held },
    ];
  });
}
