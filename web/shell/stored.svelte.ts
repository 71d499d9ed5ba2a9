export interface Stored<T> {
  value: T;
}

/** A preference of this browser, kept in local storage as JSON. Replace its value; do not change it in place. */
export function stored<T>(key: string, initial: T): Stored<T> {
  const saved = localStorage.getItem(key);
  let value = $state.raw(saved === null ? initial : (JSON.parse(saved) as T));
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
