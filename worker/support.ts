const UPDATE = "Use Chrome or Edge 137, Firefox 129, Safari 17, or a later version.";

const hasEd25519 = () =>
  crypto.subtle
    .importKey("raw", new Uint8Array(32).fill(0x66).fill(0x58, 0, 1), "Ed25519", false, ["verify"])
    .then(
      () => true,
      () => false,
    );

/** Why okfhub cannot run in this browser and what to do about it, or undefined if it can. */
export async function missingCapability(): Promise<string | undefined> {
  if (!isSecureContext) {
    return (
      "Browsers let okfhub keep keys and work offline only on HTTPS or on localhost, and this address is neither. " +
      "Ask whoever runs the hub to give it a certificate, or to put it behind a proxy that has one."
    );
  }
  const has = (owner: object, name: string) => Boolean(Reflect.get(owner, name));
  if (!navigator.cookieEnabled || !has(globalThis, "indexedDB")) {
    return "okfhub keeps your pages in this browser, which refuses to store them. Allow site data for this address.";
  }
  if (!has(globalThis, "Worker") || !has(globalThis, "WebAssembly") || !has(navigator, "locks")) {
    return `This browser lacks workers, WebAssembly or Web Locks. ${UPDATE}`;
  }
  return (await hasEd25519()) ? undefined : `This browser cannot sign changes with Ed25519. ${UPDATE}`;
}
