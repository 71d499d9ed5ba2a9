import * as z from "zod/mini";
import { isWriterId, type WriterId } from "../../core/ids.ts";
import type { Home } from "./home.ts";
import { Setting } from "./settings.ts";

const setting = new Setting<string[]>("former-writers", z.array(z.string()), []);

/** The keys that this replica has given up, oldest first. What it signed with them is still its own. */
export const formerWriters = (home: Home): WriterId[] => setting.read(home).filter(isWriterId);

export const retire = (home: Home, writer: WriterId): void =>
  setting.write(home, [...formerWriters(home), writer]);
