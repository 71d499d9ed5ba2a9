const BEAT_MILLISECONDS = 400;
/** A frozen tab keeps its lock, so the others take it from a leader that has been silent this long. */
const SILENCE_MILLISECONDS = 1500;

/**
 * Has one tab at a time run `lead`, until its signal aborts. Two may overlap briefly after a takeover, so
 * leadership may only save work, and never guard data. Returns how to withdraw.
 */
export function contend(name: string, lead: (signal: AbortSignal) => void): () => void {
  const beats = new BroadcastChannel(name);
  let bid = new AbortController();
  let timer: ReturnType<typeof setTimeout> | undefined;

  const next = (milliseconds: number, step: () => void) => {
    clearTimeout(timer);
    timer = setTimeout(step, milliseconds);
  };
  const beat = () => {
    beats.postMessage(null);
    next(BEAT_MILLISECONDS, beat);
  };
  // The spread keeps two followers from taking the lock from one another.
  const watch = () => next(SILENCE_MILLISECONDS + Math.random() * 200, () => request(true));

  function request(steal: boolean) {
    bid.abort();
    const { signal } = (bid = new AbortController());
    beats.onmessage = watch;
    watch();
    const hold = async () => {
      if (signal.aborted) return;
      beats.onmessage = null;
      beat();
      lead(signal);
      await new Promise((released) => signal.addEventListener("abort", released));
    };
    navigator.locks.request(name, steal ? { steal } : { signal }, hold).catch(() => {
      if (!signal.aborted) request(false);
    });
  }

  request(false);
  return () => {
    bid.abort();
    clearTimeout(timer);
    beats.close();
  };
}
