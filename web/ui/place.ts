const MARGIN = 8;

/** Puts a fixed element under `anchor`, or above it where there is no room, and keeps it on the screen. */
export function placeNear(element: HTMLElement, anchor: DOMRect): void {
  const { width, height } = element.getBoundingClientRect();
  const fitsBelow = anchor.bottom + height + MARGIN < innerHeight;
  const left = anchor.left + width + MARGIN < innerWidth ? anchor.left : anchor.right - width;
  element.style.left = `${Math.max(MARGIN, left)}px`;
  element.style.top = `${Math.max(MARGIN, fitsBelow ? anchor.bottom + 4 : anchor.top - height - 4)}px`;
}
