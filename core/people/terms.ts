import { OkfError } from "../errors.ts";
import { MAX_NAMESPACES, type Policy } from "../governance/ops.ts";
import { pathFault } from "../okf/paths.ts";
import type { Replica } from "../replica.ts";
import { namespaceOf } from "../vault/verdict.ts";
import { keyOf } from "./found.ts";
import { openText, sealText } from "./secrets.ts";

/** A policy as people read and set it. In a change, what is absent stays as it is and null lifts it. */
export interface Terms {
  /** The folders or files outside which the member may not write. */
  readonly namespaces?: readonly string[] | null;
  /** Records a minute. */
  readonly rate?: number | null;
  /** Its changes wait until somebody accepts them. */
  readonly review?: boolean;
}

export async function policyOf(replica: Replica, terms: Terms, base: Policy = {}): Promise<Policy> {
  const { rate = base.rate, review = base.review } = terms;
  if (typeof rate === "number" && !(Number.isSafeInteger(rate) && rate > 0)) {
    throw new OkfError("invalid", "A rate is a whole number of records a minute, 1 or more.");
  }
  const { namespaces, sealedNamespaces } =
    terms.namespaces === undefined ? base : await confinedTo(replica, terms.namespaces);
  return {
    ...(namespaces && { namespaces }),
    ...(sealedNamespaces && { sealedNamespaces }),
    ...(rate && { rate }),
    ...(review && { review }),
  };
}

async function confinedTo(replica: Replica, typed: readonly string[] | null): Promise<Policy> {
  if (!typed?.length) return {};
  const prefixes = [...new Set(typed.map((text) => text.normalize("NFC").replace(/^\.?\/|\/\**$/g, "")))];
  const unfit = prefixes.find((prefix) => pathFault(prefix));
  if (unfit !== undefined) {
    throw new OkfError("invalid-path", `${JSON.stringify(unfit)} is no folder or file inside the vault.`);
  }
  if (prefixes.length > MAX_NAMESPACES) {
    throw new OkfError(
      "limit",
      `A policy names at most ${MAX_NAMESPACES} folders. Name their parents instead.`,
    );
  }
  if (replica.governance.keyId === undefined) return { namespaces: prefixes };
  const cipher = keyOf(replica);
  if (!cipher)
    throw new OkfError("no-key", "This vault is encrypted. Set folders from a device that can read it.");
  return {
    namespaces: prefixes.map((prefix) => namespaceOf(prefix, cipher)),
    sealedNamespaces: await sealText(cipher, "namespaces", prefixes.join("\n")),
  };
}

/** A replica that lacks an encrypted vault's key learns only how many namespaces there are. */
export async function termsOf(replica: Replica, policy: Policy) {
  const { namespaces, sealedNamespaces, rate, review = false } = policy;
  if (replica.governance.keyId === undefined) return { namespaces, rate, review };
  const opened = await openText(keyOf(replica), "namespaces", sealedNamespaces);
  return { namespaces: opened?.split("\n") ?? namespaces?.map(() => "(encrypted)"), rate, review };
}
