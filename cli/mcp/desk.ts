import { LRUCache } from "lru-cache";
import { OkfError } from "../../core/errors.ts";
import { memberOf } from "../../core/governance/governance.ts";
import type { Content } from "../../core/okf/content.ts";
import { listPeople, nameOf } from "../../core/people/members.ts";
import type { Replica } from "../../core/replica.ts";
import { Catalog } from "../../core/search/catalog.ts";
import type { LinkStatus } from "../../core/sync/status.ts";
import type { Authorship, Page, Shown } from "../../core/vault/page.ts";
import { actorFor } from "../../core/view/attestations.ts";
import { describeTerms } from "../people/terms.ts";
import { inline, when } from "./reply.ts";

/** A page as an agent read it. */
export interface Reading extends Shown, Content {
  /** False where only the text is known to be what it read, and the fields are the page's present ones. */
  readonly whole: boolean;
}

/** Where one agent works: its replica, and what it has been shown. */
export class Desk {
  readonly replica: Replica;
  readonly catalog: Catalog;
  readonly syncStatus: () => LinkStatus | undefined;
  readonly #name: string;
  /** A rev names its text for good, but its fields only by a digest. */
  readonly #shown = new LRUCache<string, Shown>({ max: 2000 });

  /** `name` serves until the agent is admitted. */
  constructor(replica: Replica, name: string, syncStatus: () => LinkStatus | undefined = () => undefined) {
    this.replica = replica;
    this.catalog = Catalog.of(replica);
    this.syncStatus = syncStatus;
    this.#name = name;
  }

  /** What `generated.by` says. */
  get actor(): string {
    const { governance, writer } = this.replica;
    return actorFor({ name: memberOf(governance, writer)?.name ?? this.#name, kind: "agent" });
  }

  /** What the agent may do, in words. */
  async terms(): Promise<string> {
    const { governance, writer } = this.replica;
    const own = (await listPeople(this.replica)).members.find((member) => member.own);
    if (own) return own.removed ? "removed" : describeTerms(own);
    const asked = governance.requests.some(
      ({ change }) => change.kind === "admit" && change.writer === writer,
    );
    const how = asked
      ? "the hub admits it at the next sync"
      : `an admin admits it with: okfhub add-writer ${writer} --agent --name <name>`;
    return `its changes are held until ${how}`;
  }

  credit({ writer, at }: Authorship): string {
    return `${inline(nameOf(this.replica.governance, writer))} at ${when(at)}`;
  }

  /** Returns the rev to give the agent. */
  show({ id, version, tips, frame, fields }: Shown): string {
    this.#shown.set(`${id}/${version}`, { id, version, tips, frame, fields });
    return version;
  }

  /** Without a rev, the agent has read nothing, and gets the page as it is. */
  async readingOf(page: Page, rev: string | undefined): Promise<Reading> {
    if (rev === undefined || rev === page.version) return { ...page, whole: rev !== undefined };
    const shown = this.#shown.get(`${page.id}/${rev}`);
    const tips = shown?.tips ?? (await this.replica.pages.tipsOf(page.id, rev));
    if (!tips)
      throw new OkfError(
        "not-found",
        "That is not a rev of this page. Read the page, and pass the rev that it gives.",
      );
    return {
      ...page,
      ...shown,
      tips,
      body: await this.replica.pages.text(page.id, tips),
      whole: shown !== undefined,
    };
  }
}
