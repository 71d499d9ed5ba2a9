import type { Replica } from "../replica.ts";
import type { Feed } from "./feed.ts";
import type { Terms } from "./hello.ts";
import type { AccessPolicy, ClientOptions } from "./options.ts";
import type { Tasks } from "./tasks.ts";
import type { Wire } from "./wire.ts";

/** One end of an exchange. The client speaks first, pulls before it pushes, and yields on a fork. */
export interface Side extends AccessPolicy, ClientOptions {
  readonly role: "client" | "server";
  readonly live: boolean;
}

/** What the parts of an exchange share once both sides have greeted. */
export interface Session extends Terms {
  readonly replica: Replica;
  readonly side: Side;
  readonly tasks: Tasks;
  readonly wire: Wire;
  readonly feed: Feed;
}
