import type { ByteStream } from "../ports.ts";
import type { Replica } from "../replica.ts";
import { Exchange } from "./exchange.ts";
import { Disconnected } from "./failures.ts";
import type { ClientOptions, Outcome } from "./options.ts";

/** Pulls, pushes and closes the stream. Resolves only when both sides have made durable all that they take. */
export async function syncOnce(
  replica: Replica,
  stream: ByteStream,
  options: ClientOptions = {},
): Promise<Outcome> {
  const exchange = new Exchange(replica, stream, { ...options, role: "client", live: false });
  const progress = { finished: false };
  exchange.tasks.spawn(async () => {
    await exchange.tasks.until(() => exchange.transfer?.settled === true);
    progress.finished = true;
    exchange.leave();
  });
  const outcome = await exchange.run();
  if (!progress.finished)
    throw new Disconnected("io", "The sync was ended before it had finished. Try again.");
  return outcome;
}
