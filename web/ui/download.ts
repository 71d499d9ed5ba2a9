/** Hands a file to the browser to save. */
export function download(name: string, content: Blob): void {
  // With a type of its own, an HTML or SVG file that the browser chose to show would run in the app's origin.
  const href = URL.createObjectURL(content.slice(0, content.size, "application/octet-stream"));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
