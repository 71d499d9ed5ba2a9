import type { PageId } from "../../core/ids.ts";
import type { Page } from "../../core/vault/page.ts";
import type { Vault } from "../../worker/client.ts";

export const isFolderName = (name: string): boolean => name === "" || name.endsWith("/");

/** The page that a URL names. A folder is shown by its index, or failing that its README. */
async function pageNamed(api: Vault, name: string): Promise<Page | undefined> {
  const paths = isFolderName(name) ? [`${name}index.md`, `${name}README.md`] : [`${name}.md`, name];
  for (const path of paths) {
    const page = await api.pages.at(path);
    if (page) return page;
  }
  return undefined;
}

let early: { name: string; page: Promise<Page | undefined> } | undefined;

/** Asks for the first page while the rest of the app is still loading. */
export function lookUpEarly(api: Vault, name: string): Promise<Page | undefined> {
  early = { name, page: pageNamed(api, name).catch(() => undefined) };
  return early.page;
}

/** Stays with the page being `shown` if it has been moved, or deleted with nothing in its place. */
export async function lookUp(api: Vault, name: string, shown?: PageId): Promise<Page | undefined> {
  const asked = early?.name === name ? early.page : undefined;
  early = undefined;
  const page = (await asked) ?? (await pageNamed(api, name));
  if (!shown || page?.id === shown) return page;
  const followed = await api.pages.get(shown);
  return followed?.deleted ? (page ?? followed) : followed;
}
