/** How calls cross between a tab and its worker. Both sides load this. */
import { proxy, type TransferHandler, transferHandlers } from "comlink";
import { type ErrorCode, OkfError } from "../core/errors.ts";

/** An object as a tab sees it: every method, in every group, answers with a promise. */
export type Called<T> = T extends (...args: infer Args) => infer Result
  ? (...args: Args) => Promise<Awaited<Result>>
  : { readonly [Name in keyof T]: Called<T[Name]> };

/** Those of a module's functions that take a `Subject` first, with it given. */
type Applied<Module, Subject> = {
  [Name in keyof Module]: Module[Name] extends (subject: Subject, ...args: infer Args) => infer Result
    ? (...args: Args) => Result
    : never;
};

/** A group whose every method is `call` with that method's name. */
export const forwarding = (call: (name: string, args: unknown[]) => unknown): unknown =>
  new Proxy(
    {},
    { get: (_, name: string) => (name === "then" ? undefined : (...args: unknown[]) => call(name, args)) },
  );

export const invoke = (target: object, name: string, args: unknown[]): unknown =>
  Reflect.apply(Reflect.get(target, name) as () => unknown, target, args);

/** The methods of an object that is loaded by the first call. */
export const lazily = <Group extends object>(load: () => Promise<Group>) =>
  forwarding(async (name, args) => invoke(await load(), name, args)) as Called<Group>;

/** The functions of a module that is loaded by the first call, each with `subject` as its first argument. */
export const appliedTo = <Subject, Module extends object>(subject: Subject, load: () => Promise<Module>) =>
  forwarding(async (name, args) => invoke(await load(), name, [subject, ...args])) as Called<
    Applied<Module, Subject>
  >;

/** Stands for groups of methods that are loaded by the first call. Comlink ends each call's path with `apply`. */
export const deferred = (load: () => Promise<object>, path: readonly string[] = []): unknown =>
  new Proxy(
    {},
    {
      get(_, name: string) {
        if (name !== "apply") return deferred(load, [...path, name]);
        return async (_self: unknown, args: unknown[]) => {
          const group = path
            .slice(0, -1)
            .reduce((outer, name) => Reflect.get(outer, name) as object, await load());
          return invoke(group, path.at(-1) ?? "", args);
        };
      },
    },
  );

const builtIn = (name: string) => transferHandlers.get(name) as TransferHandler<unknown, unknown>;
const [proxies, throws] = [builtIn("proxy"), builtIn("throw")];

// A function that is an argument or a result stays where it is, and is called from afar.
transferHandlers.set("function", {
  ...proxies,
  canHandle: (value): value is unknown => typeof value === "function",
  serialize: (value) => proxies.serialize(proxy(value as object)),
});

// By itself comlink would drop an error's code.
transferHandlers.set("throw", {
  ...throws,
  serialize(thrown) {
    const { value } = thrown as { value: unknown };
    return value instanceof OkfError
      ? [{ code: value.code, message: value.message }, []]
      : throws.serialize(thrown);
  },
  deserialize(wire) {
    const { code, message } = wire as { code?: ErrorCode; message: string };
    if (code) throw new OkfError(code, message);
    return throws.deserialize(wire);
  },
});
