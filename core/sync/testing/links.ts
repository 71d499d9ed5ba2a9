import { onTestFinished } from "vitest";
import type { Replica } from "../../replica.ts";
import { Link, type LinkOptions } from "../link.ts";
import type { AccessPolicy } from "../options.ts";
import { serve } from "../serve.ts";
import type { LinkStatus } from "../status.ts";
import { type Meddle, Tap } from "./tap.ts";

interface Setting extends Partial<LinkOptions> {
  policy?: AccessPolicy;
  meddle?: Meddle;
}

/** A link to `network.server`, which a test can replace or take away. It is closed when the test ends. */
export function linked(
  replica: Replica,
  server: Replica | undefined,
  { policy, meddle, ...options }: Setting = {},
) {
  const network = { server, attempts: 0 };
  const taps: Tap[] = [];
  const link = new Link(replica, {
    async connect() {
      network.attempts++;
      if (!network.server) throw new Error("no route");
      const tap = new Tap(meddle);
      taps.push(tap);
      serve(network.server, tap.server, policy).catch(() => undefined);
      return tap.client;
    },
    ...options,
  });
  onTestFinished(() => link.close());

  const until = (condition: (status: LinkStatus) => unknown) =>
    new Promise<LinkStatus>((resolve) => {
      const check = (status: LinkStatus) => condition(status) && (stop(), resolve(status));
      const stop = link.subscribe(check);
      check(link.status);
    });
  return {
    link,
    network,
    taps,
    until,
    reaches: (state: LinkStatus["state"]) => until((status) => status.state === state),
  };
}

export const arrival = (replica: Replica, from: Replica) =>
  new Promise<void>((resolve) => {
    const wanted = [...from.log.heads];
    const check = () => {
      if (wanted.every(([writer, { counter }]) => (replica.log.heads.get(writer)?.counter ?? 0) >= counter))
        resolve(stop());
    };
    const stop = replica.subscribe(check);
    check();
  });
