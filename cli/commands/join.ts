import { existsSync, rmdirSync } from "node:fs";
import { Option } from "commander";
import type { Bytes } from "../../core/bytes.ts";
import { OkfError } from "../../core/errors.ts";
import { activeMember } from "../../core/governance/roster.ts";
import { cipherOf } from "../../core/log/cipher.ts";
import { keyOf, vaultName, vaultOf } from "../../core/people/found.ts";
import { parseLink } from "../../core/people/links.ts";
import { parseRecoveryKey } from "../../core/people/secrets.ts";
import type { Replica } from "../../core/replica.ts";
import { loadHashing } from "../../wasm/hash.ts";
import type { CommandSpec, Context } from "../command.ts";
import { inStep } from "../folder/in-step.ts";
import { type Address, parseAddress, spell } from "../remotes/address.ts";
import { addRemote, changeRemote, listRemotes } from "../remotes/remotes.ts";
import { syncRemote } from "../remotes/sync.ts";
import { createReplica, discardReplica } from "../replica/create.ts";
import { type Home, homeAt } from "../replica/home.ts";
import { readKeys, writeKeys } from "../replica/keys.ts";
import { withReplica } from "../replica/open.ts";

interface Options {
  readonly name?: string;
  readonly recoveryKey?: string;
  readonly exec?: string;
  readonly bare?: true;
}

export default {
  examples: [
    "okfhub join 'https://wiki.example.org/v/…#invite=…' ~/notes",
    "okfhub join me@example.org:notes ~/notes",
  ],
  define: (command, context) =>
    command
      .argument("<invite or url>", "an invite link, an SSH address, or a vault's folder on this computer")
      .argument("<dir>", "where the files go. Files that are there already join the vault")
      .option("--name <name>", "what others will call you (default: your user name)")
      .addOption(
        new Option("--recovery-key <key>", "an encrypted vault's key, if the link has none").env(
          "OKFHUB_RECOVERY_KEY",
        ),
      )
      .option("--exec <path>", "where okfhub is on an SSH remote, if not on its PATH")
      .option("--bare", "keep the vault without its files")
      .action((url: string, path: string, options: Options) =>
        join(context, url.trim(), context.resolve(path), options),
      ),
} satisfies CommandSpec;

/** Running it again goes on from where it stopped, with the same key, which the invite may be bound to. */
async function join(context: Context, url: string, dir: string, options: Options): Promise<void> {
  const { name, exec, bare } = options;
  await loadHashing();
  const address = parseAddress(url, context.dir, exec);
  const linked = address.kind === "hub" ? parseLink(url).key : undefined;
  const vaultKey =
    linked ?? (options.recoveryKey === undefined ? undefined : parseRecoveryKey(options.recoveryKey));
  const [isNewDir, known] = [!existsSync(dir), homeAt(dir)];
  if (known) await withReplica(known, (replica) => resume(replica, known, address, vaultKey));
  const home = known ?? createReplica(dir, { bare, vaultKey });
  const wish = { url, exec, base: context.dir, name: "origin" };
  const remote = listRemotes(home).some((each) => each.name === wish.name)
    ? changeRemote(home, wish)
    : addRemote(home, wish);
  const sync = (replica: Replica) => syncRemote(replica, home, remote, { out: context.out, name });

  await withReplica(home, (replica) => sync(replica).then(() => vaultOf(replica))).catch((error: unknown) => {
    if (!known && error instanceof OkfError && isFinal(error)) {
      discardReplica(home);
      if (isNewDir) rmdirSync(dir);
    }
    if (!(error instanceof OkfError && error.code === "bare")) throw error;
    throw new OkfError("not-found", "That replica holds no vault yet. Sync one to it first.");
  });
  await withReplica(home, (replica) => assertReadable(replica, home));
  const before = await withReplica(home, ({ log }) => log.frontier.join());
  await inStep(
    { ...context, dir },
    async (replica) => void (replica.log.frontier.join() !== before && (await sync(replica))),
  );
  await withReplica(home, async (replica) => {
    const [title, count] = [await vaultName(replica), await replica.pages.count()];
    const { name: member, role } = activeMember(replica.governance, replica.writer) ?? {};
    const standing = role ? `as ${member ?? ""} (${role})` : "without being admitted yet";
    context.out.result(
      { dir: home.dir, vault: replica.vault, writer: replica.writer, member, role, ...count },
      [`Joined ${title} ${standing}. Pages in ${home.dir}: ${count.pages}.`],
    );
    if (!home.bare)
      context.out.notice("Run `okfhub watch` there to keep it in step, or `okfhub sync` now and then.");
  });
}

/** The other side has admitted nothing, so the key is worth nothing. */
const isFinal = ({ code }: OkfError) =>
  ["bad-invite", "bare", "forbidden", "not-a-repository", "not-found", "usage"].includes(code);

async function resume(
  replica: Replica,
  home: Home,
  address: Address,
  vaultKey: Bytes | undefined,
): Promise<void> {
  const { vault, governance } = replica;
  const origin = listRemotes(home).find(({ name }) => name === "origin")?.address;
  const isSame =
    address.kind === "hub" ? address.vault === vault : origin && spell(origin) === spell(address);
  if (vault && !isSame)
    throw new OkfError("exists", `${home.dir} holds another vault. Join in another folder.`);
  if (!vaultKey) return;
  if (vault && (await cipherOf(vaultKey)).id !== governance.keyId) throw wrongKey();
  writeKeys(home, { ...readKeys(home), vaultKey });
}

function assertReadable(replica: Replica, home: Home): void {
  if (replica.governance.keyId === undefined || keyOf(replica)) return;
  if (replica.ports.cipher) throw wrongKey();
  if (!home.bare)
    throw new OkfError("no-key", "This vault is encrypted. Run this again with its --recovery-key.");
}

const wrongKey = () =>
  new OkfError("no-key", "That key is not this vault's. Run this again with its --recovery-key.");
