import { createContext } from "svelte";
import { messageOf, OkfError } from "../../core/errors.ts";
import type { VaultId, WriterId } from "../../core/ids.ts";
import { activeMember, type Member } from "../../core/governance/roster.ts";
import { byId } from "../../core/governance/sorted.ts";
import { syncInBackground } from "../../sw/register.ts";
import { type SyncStatus, type Vault, vaultOf } from "../../worker/client.ts";
import { preferencesOf } from "../shell/preferences.ts";
import { noteHeld } from "./eviction.ts";

type About = Awaited<ReturnType<Vault["about"]>>;

/** So many are indexed too quickly to be worth a mention. */
const FEW_PAGES = 100;

/** The vault that this tab shows: the worker's calls, and the few facts that every screen needs. */
export class OpenVault {
  readonly id: VaultId;
  readonly api: Vault;
  readonly preferences: ReturnType<typeof preferencesOf>;
  about = $state.raw<About>();
  status = $state.raw<SyncStatus>();
  /** Why the vault did not open. */
  fault = $state.raw<{ readonly missing: boolean; readonly message: string }>();
  /** The catalog is far behind, so search and backlinks answer from only some of the pages. */
  indexing = $state.raw<{ readonly done: number; readonly total: number }>();
  readonly #commits = new EventTarget();

  constructor(id: VaultId) {
    this.id = id;
    this.api = vaultOf(id);
    this.preferences = preferencesOf(id);
  }

  /** Undefined until this device is admitted, and once it is removed. */
  get me(): Member | undefined {
    return this.about && activeMember(this.about.governance, this.about.writer);
  }

  get canWrite(): boolean {
    return this.me !== undefined && this.me.role !== "reader";
  }

  nameOf(writer: WriterId): string {
    const { members = [], devices = [] } = this.about?.governance ?? {};
    return byId(members, byId(devices, writer)?.member ?? "")?.name ?? "An unknown writer";
  }

  /** Returns a function that stops the calls. */
  onCommit(listener: () => void): () => void {
    this.#commits.addEventListener("commit", listener);
    return () => this.#commits.removeEventListener("commit", listener);
  }

  /** Keeps the catalog and `indexing` up to date, until the function that it returns is called. */
  followCatalog(): () => void {
    const started = this.api.catalog.follow((progress) => {
      const behind = this.indexing !== undefined;
      const done = progress.done === progress.total;
      this.indexing = !done && (behind || progress.total > FEW_PAGES) ? progress : undefined;
      if (behind && done) this.#commits.dispatchEvent(new Event("commit"));
    });
    return () => void started.then((stop) => stop());
  }

  /** Keeps `about` and `status` up to date, until the function that it returns is called. */
  follow(): () => void {
    const fail = (error: unknown) => {
      const missing = error instanceof OkfError && error.code === "not-found";
      // Storage that fails under an open vault must not take unsaved text off the screen.
      if (missing || !this.about) this.fault = { missing, message: messageOf(error) };
    };
    const readAbout = () => {
      this.api.about().then((about) => {
        if (!this.about) noteHeld(this.id);
        if (JSON.stringify(about) !== JSON.stringify(this.about)) this.about = about;
      }, fail);
    };
    const stops = [
      this.api.subscribe(() => {
        readAbout();
        this.#commits.dispatchEvent(new Event("commit"));
      }),
      this.api.watchStatus((status) => {
        if (status.state !== this.status?.state || this.about?.cloned === false) readAbout();
        this.status = status;
        if (status.state === "offline" || document.hidden) this.#leaveUnsent();
      }),
    ].map((started) => started.catch(fail));
    readAbout();
    const following = new AbortController();
    const { signal } = following;
    const wake = () => (document.hidden ? this.#leaveUnsent() : void this.api.syncNow());
    for (const type of ["online", "offline", "visibilitychange"]) addEventListener(type, wake, { signal });
    return () => {
      following.abort();
      for (const started of stops) void started.then((stop) => stop?.());
    };
  }

  /** This tab may be closed before it can send what it holds. */
  #leaveUnsent(): void {
    const { changes = 0, attachments = 0 } = this.status?.unsent ?? {};
    if (changes + attachments > 0) void syncInBackground(this.id);
  }
}

export const [useVault, provideVault] = createContext<OpenVault>();
