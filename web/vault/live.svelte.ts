import { messageOf } from "../../core/errors.ts";
import { useVault } from "./open-vault.svelte.ts";

export interface Live<T> {
  /** Undefined until the first answer. The last answer stays while the next is on its way. */
  readonly value: T | undefined;
  readonly error: string | undefined;
}

/**
 * Asks the open vault a question, and asks again after every commit and whenever state that `query` reads before
 * its first `await` changes. Commits that arrive during an answer cause one more question, not one each.
 */
export function live<T>(query: () => Promise<T> | T): Live<T> {
  const vault = useVault();
  let answer = $state.raw<{ value?: T; error?: string }>({});
  let round = $state(0);
  let asking: "no" | "yes" | "outdated" = "no";

  $effect(() =>
    vault.onCommit(() => {
      if (asking === "no") round++;
      else asking = "outdated";
    }),
  );

  $effect(() => {
    void round;
    let wanted = true;
    const settle = (next: typeof answer) => {
      if (!wanted) return;
      answer = { value: answer.value, ...next };
      if (asking === "outdated") round++;
      asking = "no";
    };
    asking = "yes";
    new Promise<T>((resolve) => resolve(query())).then(
      (value) => settle({ value }),
      (error: unknown) => settle({ error: messageOf(error) }),
    );
    return () => (wanted = false);
  });

  return {
    get value() {
      return answer.value;
    },
    get error() {
      return answer.error;
    },
  };
}
