import { saved } from "./saved.ts";

export interface Stored<T> {
  value: T;
}

/** A preference of this browser, kept in local storage as JSON. Replace its value; do not change it in place. */
export function stored<T>(key: string, initial: T): Stored<T> {
  let value = $state.raw(saved(key, initial));
  return {
    get value() {
      return value;
    },
    set value(next) {
      value = next;
      localStorage.setItem(key, JSON.stringify(next));
    },
  };
}
