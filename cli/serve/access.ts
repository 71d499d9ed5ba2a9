import { policyByAccess } from "../../core/people/door.ts";
import type { ByteStream } from "../../core/ports.ts";
import type { AccessPolicy } from "../../core/sync/options.ts";
import { turnAway } from "../../core/sync/refusal.ts";
import { serve } from "../../core/sync/serve.ts";
import type { Home } from "../replica/home.ts";
import { newSecret, ownKeys } from "../replica/keys.ts";
import { openWith } from "../replica/open.ts";

type Offer = { readonly home: Home } & Pick<AccessPolicy, "readOnly" | "maxBlobSize" | "signal">;

/**
 * Serves one client who reached the replica through its files, by SSH or on this computer, and tells it if `offer`
 * throws. No working folder is touched, and no key is made or moved: somebody else's folder is served with a
 * guest's key, which signs nothing.
 */
export async function serveHome(client: ByteStream, offer: () => Offer): Promise<void> {
  const open = async () => {
    const { home, ...terms } = offer();
    const keys = ownKeys(home);
    const notes = keys ? undefined : { guest: "1" };
    return { replica: await openWith(home, keys ?? { seed: newSecret() }), terms: { ...terms, notes } };
  };
  const { replica, terms } = await open().catch((error: unknown) => {
    turnAway(stream, error);
    throw error;
  });
  try {
    await serve(replica, stream, { ...(!terms.readOnly && policyByAccess(replica)), ...terms });
  } finally {
    await replica.close();
  }
}
