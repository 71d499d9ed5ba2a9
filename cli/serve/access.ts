import { policyByAccess } from "../../core/people/door.ts";
import type { ByteStream } from "../../core/ports.ts";
import type { AccessPolicy } from "../../core/sync/options.ts";
import { turnAway } from "../../core/sync/refusal.ts";
import { serve } from "../../core/sync/serve.ts";
import { tendGenerations } from "../replica/generations.ts";
import type { Home } from "../replica/home.ts";
import { newSecret, ownKeys } from "../replica/keys.ts";
import { openWith } from "../replica/open.ts";
import { assertSound } from "../upkeep/damage.ts";
import { generationAsked } from "./generation.ts";

type Offer = { readonly home: Home } & Pick<AccessPolicy, "readOnly" | "maxBlobSize" | "signal">;

/**
 * Serves one client who reached the replica through its files, by SSH or on this computer, and tells it if `offer`
 * throws. No working folder is touched, and no key is made or moved: somebody else's folder is served with a
 * guest's key, which signs nothing.
 */
export async function serveHome(client: ByteStream, offer: () => Offer): Promise<void> {
  const open = async () => {
    const { home, ...terms } = offer();
    assertSound(home);
    const { vault, stream } = await generationAsked(home, client);
    const keys = ownKeys(home);
    const notes = keys ? undefined : { guest: "1" };
    const replica = await openWith(home, keys ?? { seed: newSecret() }, { vault });
    return { home, replica, stream, terms: { ...terms, notes } };
  };
  const { home, replica, stream, terms } = await open().catch((error: unknown) => {
    turnAway(client, error);
    throw error;
  });
  // Should this fail, the next client to come makes up for it.
  if (!terms.readOnly) tendGenerations(home, replica, () => undefined);
  try {
    await serve(replica, stream, { ...(!terms.readOnly && policyByAccess(replica)), ...terms });
  } finally {
    await replica.close();
  }
}
