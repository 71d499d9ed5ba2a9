import type { OpKey } from "../ids.ts";
import { SET_KEYS } from "../okf/content.ts";
import type { Authorship } from "./page.ts";
import type { FieldState, Member, Register } from "./state.ts";

/** Every edit by an agent sets this field, so concurrent values of it are nothing to decide between. */
const BOOKKEEPING_KEY = "generated";

export interface Assignment<Value> {
  readonly value: Value;
  readonly was: readonly Value[];
  readonly by: Authorship;
}

/** `clobbered`: the value that it replaced is one that its author had not seen. */
export function assign<Value>(register: Register<Value>, { value, was, by }: Assignment<Value>) {
  const unseen = (other: { value: Value }) => other.value !== value && !was.includes(other.value);
  const lost = [...(register.lost ?? []), { value: register.value, by: register.by }].filter(unseen);
  return { register: { value, by, lost: lost.length > 0 ? lost : undefined }, clobbered: unseen(register) };
}

export function assignField(
  field: FieldState,
  assignment: Assignment<string | null>,
  entries: readonly string[] = [],
): { field: FieldState; clobbered: boolean } {
  if (SET_KEYS.includes(field.key)) {
    return {
      field: { ...field, value: assignment.value, entries, members: membersOf(field) },
      clobbered: false,
    };
  }
  const { register, clobbered } = assign(field, assignment);
  // To set a field that never had a value loses nothing.
  const fresh = field.value === null && !field.by;
  const lost = fresh || field.key === BOOKKEEPING_KEY ? undefined : register.lost;
  return { field: { ...field, ...register, lost }, clobbered: clobbered && !fresh };
}

export const membersOf = (field: FieldState): readonly Member[] =>
  field.members ?? [...new Set(field.entries)].map((entry) => ({ entry, tokens: [null] }));

export function addMember(field: FieldState, entry: string, token: OpKey): FieldState {
  const members = membersOf(field);
  const known = members.find((member) => member.entry === entry);
  const added = { entry, tokens: [...(known?.tokens ?? []), token] };
  return { ...field, members: known ? members.with(members.indexOf(known), added) : [...members, added] };
}

export function removeMember(field: FieldState, entry: string, cited: Member["tokens"]): FieldState {
  const members = membersOf(field).flatMap((member) => {
    if (member.entry !== entry) return [member];
    const tokens = member.tokens.filter((token) => !cited.includes(token));
    return tokens.length > 0 ? [{ entry, tokens }] : [];
  });
  return { ...field, members };
}

/** A field that the page never had is empty, and comes last. */
export const fieldOf = (fields: readonly FieldState[], key: string): FieldState =>
  fields.find((field) => field.key === key) ?? { key, value: null, rank: (fields.at(-1)?.rank ?? -1) + 1 };

export const withField = (fields: readonly FieldState[], changed: FieldState): FieldState[] =>
  [...fields.filter((field) => field.key !== changed.key), changed].sort(
    (left, right) => left.rank - right.rank || (left.key < right.key ? -1 : 1),
  );
