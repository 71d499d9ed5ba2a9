import type { Exchange } from "./exchange.ts";
import type { Transfer } from "./transfer.ts";

/** How often a server that cannot stay live is asked for news. */
const POLL_MILLISECONDS = 60_000;

/** Resolves when a link would do better to start over than to keep this connection. Calls `onSound` if it works. */
export async function untilStale(exchange: Exchange, onSound: () => void): Promise<void> {
  const { tasks } = exchange;
  await tasks.until(() => exchange.transfer?.recordsSettled === true);
  const transfer = exchange.transfer as Transfer;
  const { recordsIn, recordsOut, session } = transfer;
  const { replica, has } = session;
  const hasFailures = () => recordsIn.declined.length + recordsOut.rejected.length > 0;
  const openedWell = !hasFailures();
  const keepersLast = () => {
    const { keeper } = replica.governance;
    return keeper && replica.log.heads.get(keeper)?.counter;
  };
  const before = keepersLast();
  await tasks.until(() => transfer.settled || (openedWell && hasFailures()));
  onSound();
  if (!has("live")) return untilDue(transfer);
  // A record that fails in the middle of a sound connection may mean a fork, which only the opening sums can find.
  if (openedWell) return tasks.until(hasFailures);
  // What was forbidden may be allowed once the keeper has acted.
  return tasks.until(() => keepersLast() !== before);
}

async function untilDue({ session: { replica, tasks } }: Transfer): Promise<void> {
  let isDue = false;
  const fallDue = () => {
    isDue = true;
    tasks.wake();
  };
  const stops = [replica.subscribe(fallDue), replica.ports.clock.after(POLL_MILLISECONDS, fallDue)];
  await tasks.until(() => isDue).finally(() => stops.forEach((stop) => stop()));
}
