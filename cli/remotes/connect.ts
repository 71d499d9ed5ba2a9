import { hostname } from "node:os";
import { OkfError } from "../../core/errors.ts";
import { memberOf } from "../../core/governance/governance.ts";
import type { VaultId } from "../../core/ids.ts";
import { answerRequests, handOver } from "../../core/people/keeper.ts";
import type { ByteStream } from "../../core/ports.ts";
import type { Replica } from "../../core/replica.ts";
import { logIn, socketUrl } from "../../core/sync/login.ts";
import type { ClientOptions } from "../../core/sync/options.ts";
import { pipe } from "../../core/sync/pipe.ts";
import { servedAt } from "../hub/data.ts";
import type { Output } from "../output.ts";
import { userName } from "../replica/create.ts";
import { formerWriters } from "../replica/former.ts";
import { generations } from "../replica/generations.ts";
import type { Home } from "../replica/home.ts";
import { serveHome } from "../serve/access.ts";
import { confine } from "../serve/confine.ts";
import type { Address, HubAddress } from "./address.ts";
import type { Remote } from "./remotes.ts";
import { connectSsh, type SshOptions } from "./ssh.ts";
import { secretsFor } from "./trust.ts";

/** Long enough to read a host key's fingerprint and type a passphrase. */
const PROMPT_MILLISECONDS = 5 * 60_000;

export interface ConnectOptions extends SshOptions {
  /** What to call this user, if the other side admits them. */
  readonly name?: string;
  /** The successor that an empty replica is to be filled with. */
  readonly vault?: VaultId;
}

/** Whether the remote is trusted is the caller's question. */
export async function connect(
  replica: Replica,
  home: Home,
  address: Address,
  options: ConnectOptions = {},
): Promise<ByteStream> {
  if (address.kind === "ssh") return connectSsh(address, options);
  if (address.kind === "hub") return connectHub(replica, home, address, options);
  const there = confine(address.path);
  if (there.dir === home.dir) throw new OkfError("usage", `${home.dir} cannot be its own remote.`);
  const [near, far] = pipe();
  // Whatever goes wrong there reaches the near end as an error frame.
  serveHome(far, () => ({ home: there })).catch(() => undefined);
  return near;
}

async function connectHub(replica: Replica, home: Home, address: HubAddress, options: ConnectOptions) {
  const [{ hub }, { name = userName() }] = [address, options];
  const isCompacted = generations.read(home).successors.some(({ of }) => of === address.vault);
  const vault = options.vault ?? (isCompacted ? undefined : address.vault) ?? replica.vault;
  if (!vault)
    throw new OkfError(
      "usage",
      "This replica is empty, so the address must name a vault. Use an invite link.",
    );
  const { connectSocket } = await import("./socket.ts");
  const socket = await connectSocket(socketUrl(hub, vault));
  const login = {
    ...secretsFor(home, address),
    signer: replica.ports.signer,
    hub,
    vault,
    name,
    device: hostname(),
  };
  return logIn(socket, login);
}

/** How a replica on the command line behaves as a client, whether for one sync or live. */
export function clientOptions(
  replica: Replica,
  home: Home,
  remote: Remote,
  out: Output,
  options: ConnectOptions = {},
): ClientOptions {
  const { address, name, isDefault } = remote;
  return {
    verifyEach: true,
    vault: options.vault ?? (address.kind === "hub" ? address.vault : undefined),
    notes: address.kind === "hub" ? {} : { name: options.name ?? nameAt(replica, home) },
    helloTimeout: options.interactive ? PROMPT_MILLISECONDS : undefined,
    async pulled(peer) {
      await replica.reauthor();
      await answerRequests(replica);
      const canKeep =
        isDefault && (peer.vault ?? options.vault) === undefined && peer.notes.guest === undefined;
      const isCentral = home.bare || servedAt.read(home) !== undefined;
      if (canKeep && !isCentral && (await handOver(replica, peer.writer, placeName(address)))) {
        out.warn(
          `${name} is this vault's keeper from here on: it admits and removes members. Back it up with \`okfhub backup\`.`,
        );
      }
    },
  };
}

/** A replica that has changed its key goes by the name that it had. */
function nameAt({ governance }: Replica, home: Home): string {
  const former = formerWriters(home).at(-1);
  return (former && memberOf(governance, former)?.name) ?? userName();
}

function placeName(address: Address): string {
  if (address.kind === "hub") return new URL(address.hub).hostname;
  return address.kind === "ssh" ? address.host : hostname();
}
