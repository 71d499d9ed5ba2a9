import { messageOf, OkfError } from "../../core/errors.ts";
import type { Replica } from "../../core/replica.ts";
import type { Rejected } from "../../core/sync/frames.ts";
import { Link } from "../../core/sync/link.ts";
import type { LinkStatus } from "../../core/sync/status.ts";
import type { Line, Output } from "../output.ts";
import type { Home } from "../replica/home.ts";
import { clientOptions, connect } from "./connect.ts";
import { reportRejections } from "./rejections.ts";
import { listRemotes, type Remote } from "./remotes.ts";
import { isTrusted, trustKey, untrustedMessage } from "./trust.ts";

const RECHECK_MILLISECONDS = 1000;
/** Servers ban those whose SSH logins keep failing. */
const MAX_SSH_BACKOFF = 60_000;

interface Scene {
  readonly replica: Replica;
  readonly home: Home;
  readonly out: Output;
}

/**
 * Keeps a live link to every trusted remote, and prints an event for what happens on each. A remote that is
 * added, removed or trusted meanwhile is noticed.
 */
export function followRemotes(replica: Replica, home: Home, out: Output): { close(): Promise<void> } {
  const links = new Map<string, { close(): Promise<void> }>();
  const closing: Promise<void>[] = [];
  const told = new Set<string>();
  const tellOnce = (event: object, line: Line) => {
    if (told.has(JSON.stringify(event))) return;
    told.add(JSON.stringify(event));
    out.result(event, [line]);
  };

  function recheck() {
    const wanted = new Map<string, Remote>();
    try {
      for (const remote of listRemotes(home)) {
        if (isTrusted(home, remote.address)) {
          wanted.set(trustKey(home, remote.address), remote);
        } else {
          const message = untrustedMessage(home, remote);
          tellOnce({ event: "untrusted-remote", remote: remote.name, message }, message);
        }
      }
    } catch (error) {
      const [code, message] = [error instanceof OkfError ? error.code : "io", messageOf(error)];
      tellOnce({ event: "error", code, message }, message);
    }
    for (const [key, link] of links) if (!wanted.has(key) && links.delete(key)) closing.push(link.close());
    for (const [key, remote] of wanted)
      if (!links.has(key)) links.set(key, follow({ replica, home, out }, remote, key));
  }

  // The caller has its say first.
  const first = setImmediate(recheck);
  const timer = setInterval(recheck, RECHECK_MILLISECONDS);
  return {
    async close() {
      clearImmediate(first);
      clearInterval(timer);
      await Promise.all([...closing, ...[...links.values()].map((link) => link.close())]);
    },
  };
}

function follow(scene: Scene, remote: Remote, key: string) {
  const { replica, home, out } = scene;
  const { name, address } = remote;
  const link = new Link(replica, {
    ...clientOptions(replica, home, remote, out),
    connect: () => connect(replica, home, address),
    maxBackoff: address.kind === "ssh" ? MAX_SSH_BACKOFF : undefined,
    name: key,
  });
  let last: { state?: string; message?: string } = {};
  let reporting = Promise.resolve();

  function tell({ state, problem, unsent }: LinkStatus) {
    const [before, { outcome }] = [last, link];
    last = state === "syncing" ? { ...last, state } : { state, message: problem?.message ?? "" };
    if (state === "syncing") return;
    if (outcome && outcome.rejected.length > 0) {
      reporting = reporting.then(() => tellRejections(scene, remote, outcome.rejected));
    } else if (!problem) {
      const event = { event: "synced", remote: name, read_only: outcome?.peer.readOnly };
      // People need to hear it once, and not after every edit.
      if (before.state !== state) out.result(event, before.message === "" ? [] : [`Synced with ${name}.`]);
    } else if (before.message !== problem.message) {
      const event = state === "offline" ? "offline" : "error";
      out.result({ event, remote: name, ...problem, unsent }, [`${name}: ${problem.message}`]);
    }
  }

  const unsubscribe = link.subscribe(tell);
  return {
    async close() {
      unsubscribe();
      await Promise.all([link.close(), reporting]);
    },
  };
}

async function tellRejections(scene: Scene, remote: Remote, rejected: readonly Rejected[]) {
  await reportRejections({ ...scene, remote }, rejected, (rejections) => {
    for (const { already_reported, ...rejection } of rejections) {
      if (already_reported) continue;
      scene.out.result({ event: "rejected", remote: remote.name, ...rejection }, [
        `${remote.name}: ${rejection.message}`,
      ]);
    }
  }).catch((error: unknown) => scene.out.warn(messageOf(error)));
}
