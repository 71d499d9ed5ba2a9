import * as z from "zod/mini";
import { OkfError } from "../../core/errors.ts";
import type { Home } from "../replica/home.ts";
import { Setting } from "../replica/settings.ts";

/** Whether the last `check --store` found damage. */
export const damaged = new Setting("damaged", z.boolean(), false);

/** A damaged store is never served. */
export function assertSound(home: Home): void {
  if (!damaged.read(home)) return;
  const advice = "Its operator must refill it: see `okfhub check --store`. Your own copy is unharmed.";
  throw new OkfError("corrupt", `The served copy of this vault is damaged. ${advice}`);
}
