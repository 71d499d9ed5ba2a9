/** What this browser has saved of the user's preferences. */

export function saved<T>(key: string, initial: T): T {
  const json = localStorage.getItem(key);
  return json === null ? initial : (JSON.parse(json) as T);
}

/** The style sheets take the theme and the sidebar's state from the root element. */
export function applyAppearance(
  theme = saved("theme", "system"),
  sidebarHidden = saved("sidebar-hidden", false),
): void {
  Object.assign(document.documentElement.dataset, { theme, sidebarHidden });
}
