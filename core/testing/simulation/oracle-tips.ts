import { merge } from "../../text/merge.ts";

const whole = (base: string, first: string, second: string) =>
  first === base ? second : second === base ? first : undefined;

/** One page's revisions, each with its whole text and its whole ancestry. */
export class Revisions {
  /** In the order in which the log first has them. */
  readonly #all = new Map<string, { text: string; ancestry: Set<string> }>();
  /** In the order in which they came to count, which is the order of merging. */
  readonly #counted = new Set<string>();
  /** Whether any merge had several common ancestors. */
  crissCross = false;

  textOf = (id: string): string | undefined => this.#all.get(id)?.text;

  add(id: string, parents: readonly string[], text: string): void {
    if (!this.#all.has(id)) this.#all.set(id, { text, ancestry: new Set([id, ...this.#ancestry(parents)]) });
  }

  count(id: string): void {
    for (const known of this.#all.keys()) if (this.#all.get(id).ancestry.has(known)) this.#counted.add(known);
  }

  merged(attachment: boolean, tips = this.#latest([...this.#counted])) {
    const has = (tip: string, id: string) => this.#all.get(tip).ancestry.has(id);
    const [first, ...rest] = tips.toSorted((a, b) => {
      const earliest = [...this.#counted].find((id) => has(a, id) !== has(b, id));
      return has(a, earliest) ? -1 : 1;
    });
    const result = { text: this.textOf(first), shown: [first], leftOut: [] };
    for (const tip of rest) {
      const bases = this.#latest([...this.#ancestry(result.shown)].filter((id) => has(tip, id)));
      this.crissCross ||= bases.length > 1;
      const base = bases.length > 0 && this.merged(attachment, bases);
      const texts = (base ? [base.text, ...base.leftOut.map(this.textOf)] : []).map((text) =>
        (attachment ? whole : merge)(text, result.text, this.textOf(tip)),
      );
      const text =
        this.textOf(tip) === result.text ? result.text : new Set(texts).size === 1 ? texts[0] : undefined;
      (text === undefined ? result.leftOut : result.shown).push(tip);
      result.text = text ?? result.text;
    }
    return result;
  }

  #ancestry(ids: readonly string[]): Set<string> {
    return new Set(ids.flatMap((id) => [...this.#all.get(id).ancestry]));
  }

  #latest(ids: readonly string[]): string[] {
    return ids.filter((id) => !ids.some((other) => other !== id && this.#all.get(other).ancestry.has(id)));
  }
}
