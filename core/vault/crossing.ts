/** Where a proposal and the changes that counted met, and neither's author had seen the other. */
import { fieldOf } from "./fields.ts";
import type { PageState, Proposal, Register } from "./state.ts";

export interface Crossed {
  /** The fields that both set. */
  readonly keys: readonly string[];
  /** Both moved the page. */
  readonly path: boolean;
  /** The proposal deletes the page, and with it an edit that its writer had not seen. */
  readonly deletion: boolean;
}

/** `wanted` has the proposer's value wherever the two crossed, whichever came last in the log. */
export function meantBy(
  { state: proposed, last }: Proposal,
  state: PageState | undefined,
): { wanted: PageState; crossed: Crossed } {
  const own = <Value>(register: Register<Value>, counted: Register<Value> | undefined) => {
    const { lost = [] } = register;
    const isKnown = lost.every(({ value }) => counted?.lost?.some((known) => known.value === value));
    return isKnown ? undefined : [...lost, register].findLast(({ by }) => by?.writer === last.writer);
  };
  const keys: string[] = [];
  const fields = proposed.fields.map((field) => {
    const written = own(field, state && fieldOf(state.fields, field.key));
    if (written) keys.push(field.key);
    return { ...field, ...written };
  });
  const path = own(proposed.path, state?.path);
  return {
    wanted: { ...proposed, fields, path: path ?? proposed.path },
    crossed: { keys, path: path !== undefined, deletion: proposed.deleted?.unseen ?? false },
  };
}
