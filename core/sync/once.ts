import type { ByteStream } from "../ports.ts";
import type { Replica } from "../replica.ts";
import { Exchange } from "./exchange.ts";
import { Disconnected } from "./failures.ts";
import type { ClientOptions, Outcome } from "./options.ts";
import { Meter, type Progress } from "./status.ts";

/** Pulls, pushes and closes the stream. Resolves only when both sides have made durable all that they take. */
export async function syncOnce(
  replica: Replica,
  stream: ByteStream,
  options: ClientOptions & { readonly onProgress?: (progress: Progress) => void } = {},
): Promise<Outcome> {
  const exchange = new Exchange(replica, stream, { ...options, role: "client", live: false });
  const run = { finished: false };
  const meter = new Meter();
  const isSettled = () => {
    const reading = exchange.transfer?.hasMarks && options.onProgress && meter.read(exchange.transfer.left);
    if (reading) options.onProgress(reading);
    return exchange.transfer?.settled === true;
  };
  exchange.tasks.spawn(async () => {
    await exchange.tasks.until(isSettled);
    run.finished = true;
    exchange.leave();
  });
  const outcome = await exchange.run();
  if (!run.finished) throw new Disconnected("io", "The sync was ended before it had finished. Try again.");
  return outcome;
}
