import type { ByteStream } from "../ports.ts";
import type { Replica } from "../replica.ts";
import { Exchange } from "./exchange.ts";
import type { AccessPolicy, Outcome } from "./options.ts";

/**
 * Answers one client until it says goodbye, and closes the stream. Rejects if the exchange ends any other way,
 * with `Disconnected` if the client merely went. Any number of calls may share a replica.
 */
export function serve(replica: Replica, stream: ByteStream, policy: AccessPolicy = {}): Promise<Outcome> {
  return new Exchange(replica, stream, { ...policy, role: "server", live: true, verifyEach: true }).run();
}
