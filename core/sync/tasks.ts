/**
 * The concurrent parts of one exchange. They share plain state, call `wake` when they change it, and wait for
 * each other with `until`. The first failure ends them all.
 */
export class Tasks {
  readonly #waiting = new Set<() => void>();
  readonly #running = new Set<Promise<void>>();
  #ending?: { readonly error: Error };

  /** Why the tasks ended, once they have. */
  get ending(): Error | undefined {
    return this.#ending?.error;
  }

  spawn(task: () => Promise<void>): void {
    const running: Promise<void> = task()
      .catch((error: unknown) => this.end(error))
      .finally(() => {
        this.#running.delete(running);
        this.wake();
      });
    this.#running.add(running);
  }

  /** Resolves as soon as `condition` holds, even after the end. Rejects if the end finds it false. */
  until(condition: () => boolean): Promise<void> {
    return new Promise((resolve, reject) => {
      const check = () => {
        if (condition()) resolve();
        else if (this.#ending) reject(this.#ending.error);
        else return;
        this.#waiting.delete(check);
      };
      this.#waiting.add(check);
      check();
    });
  }

  wake(): void {
    for (const check of this.#waiting) check();
  }

  end(reason: unknown): void {
    this.#ending ??= { error: reason instanceof Error ? reason : new Error(String(reason)) };
    this.wake();
  }

  /** Resolves once no task runs. */
  async finished(): Promise<void> {
    while (this.#running.size > 0) await Promise.all(this.#running);
  }
}
