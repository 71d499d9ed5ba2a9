/** What every side's page shares. A driver's methods time themselves, in milliseconds. */

/** Comparable between browsers on one machine. */
export const wallClock = () => performance.timeOrigin + performance.now();

export async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export const pickedFiles = () => [...document.querySelector("input").files];
export const pathOf = (file) => file.webkitRelativePath.replace(/^[^/]*\//, "");

export const readPicked = () =>
  Promise.all(pickedFiles().map(async (file) => ({ path: pathOf(file), text: await file.text() })));

/** Where to type: after a space in the middle of the text. */
export const middleOf = (text) => text.indexOf(" ", text.length >> 1) + 1;

let awaited;

/** A driver calls this with each version of the page that it follows. */
export const noteArrival = (body) => awaited && body.includes(awaited.text) && awaited.resolve(wallClock());

const arrivals = {
  expect(text) {
    awaited = { text, ...Promise.withResolvers() };
  },
  arrived: () => awaited.promise,
};

/** Makes `driver` the page's. If the address names a page, shows its text, with no rendering at all. */
export function drive(driver) {
  globalThis.driver = { prepare: () => undefined, ...arrivals, ...driver };
  const path = new URLSearchParams(location.search).get("show");
  if (path) driver.read(path).then((text) => (document.querySelector("article").textContent = text));
}
