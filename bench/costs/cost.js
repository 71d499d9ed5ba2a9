import { join } from "node:path";
import { importTypeScript } from "../../scripts/typescript.js";
import { batchesOf } from "../pages/model.js";

let loading;
export const loadCore = () => (loading ??= importTypeScript(join(import.meta.dirname, "core.ts")));

/** A row that is held against a fixed figure. `prepare` returns what takes one run's measurements. */
export const within = (budget, unit, prepare, row = {}) => ({
  ...{ against: "budget", unit, target: 1, ...row },
  prepare: async (stage) => ({ ours: await prepare(stage), reference: () => budget }),
});

/** A row, and the same on ten times the corpus. */
export const atBothSizes = (id, row) => ({ [id]: row, [`${id}-10x`]: { ...row, tenfold: true } });

/** A vault with the files in it, and their pages' ids. */
export async function filledVault(files, ports) {
  const { newVault, parseFile } = await loadCore();
  const replica = await newVault(ports);
  const create = (draft, { path, text }) => draft.create({ path, content: parseFile(text).content });
  const ids = [];
  for (const batch of batchesOf(files, 500)) ids.push(...(await replica.changeMany(batch, create)));
  return { replica, ids };
}

let edits = 0;

/** One save, which leaves the page as long as it was. */
export const revise = (replica, id) =>
  replica.change(async (draft) => {
    const page = await draft.get(id);
    await draft.setBody(page, `${String(++edits).padStart(8)}${page.body.slice(8)}`);
  });
