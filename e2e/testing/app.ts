/** What a user does in the app, by the names that they see. */
import { expect, type Page } from "@playwright/test";

export const status = (page: Page) => page.getByRole("status");
export const article = (page: Page) => page.getByRole("article");
export const editor = (page: Page) => page.getByRole("textbox", { name: "Page text" });

export const synced = (page: Page) => expect(status(page)).toHaveText(/^Synced/, { timeout: 90_000 });

/** Follows an invite link, and waits for the clone. */
export async function join(page: Page, invite: string) {
  await page.goto(invite);
  await synced(page);
}

/** Waits until the service worker has all of the app. */
export const offlineReady = (page: Page) =>
  expect.poll(() => page.evaluate(() => navigator.serviceWorker.controller?.state)).toBe("activated");

export async function startEditing(page: Page) {
  await page.getByRole("button", { name: "Edit", exact: true }).click();
  await expect(editor(page)).toBeVisible();
}

/** In the open editor, types at the end of the line that contains `line`. */
export async function typeAfter(page: Page, line: string, text: string) {
  await editor(page).getByText(line).click();
  await page.keyboard.press("End");
  await page.keyboard.type(text);
}

/** Goes to a page by its address and opens the editor. */
export async function edit(page: Page, url: string) {
  await page.goto(url);
  await startEditing(page);
}

export const finishEditing = (page: Page) => page.getByRole("button", { name: "Done" }).click();

/** Runs an item of the open page's menu, fills in its dialog and confirms. */
export async function choose(page: Page, item: string, fields: Record<string, string> = {}) {
  await page.getByRole("button", { name: "More" }).click();
  await page.getByRole("menuitem", { name: item }).click();
  await submit(page, fields);
}

export async function submit(page: Page, fields: Record<string, string>) {
  const dialog = page.getByRole("dialog");
  for (const [label, value] of Object.entries(fields))
    await dialog.getByLabel(label, { exact: true }).fill(value);
  await dialog.locator("button[type=submit]").click();
  await expect(dialog).toBeHidden();
}
