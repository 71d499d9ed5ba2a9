/** What a user does in the app, by the names that they see. */
import { expect, type Page } from "@playwright/test";
import type { Files } from "./bundle.ts";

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
  await page.getByRole("button", { name: "Page actions" }).click();
  await page.getByRole("menuitem", { name: item }).click();
  await submit(page, fields);
}

export async function submit(page: Page, fields: Record<string, string>) {
  const dialog = page.getByRole("dialog");
  for (const [label, value] of Object.entries(fields))
    await dialog.getByLabel(label, { exact: true }).fill(value);
  await dialog.locator("form").getByRole("button").last().click();
  await expect(dialog).toBeHidden();
}

/** The editor's own word that the browser has stored all that was typed. */
export const saved = (page: Page) => expect(page.getByText("Saved", { exact: true })).toBeVisible();

/** Picks files to import, and returns as soon as the import has begun. */
export async function beginImport(page: Page, files: Files) {
  await page.keyboard.press("ControlOrMeta+k");
  await page.getByRole("combobox").fill(">Import files");
  const chooser = page.waitForEvent("filechooser");
  await page.getByRole("option", { name: "Import files" }).click();
  const picked = Object.entries(files).map(([name, bytes]) => ({
    name,
    mimeType: "",
    buffer: Buffer.from(bytes),
  }));
  await (await chooser).setFiles(picked);
  await page.getByRole("dialog").getByRole("button", { name: "Import" }).click();
}
