import { readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { expectAccessible, PHONE } from "./testing/access.ts";
import { article, edit, editor, finishEditing, startEditing, submit, typeAfter } from "./testing/app.ts";
import { concept, LANDMARKS } from "./testing/bundle.ts";
import { expect, test } from "./testing/fixtures.ts";

const WINDOWS = "\uFEFF---\r\ntype: Note\r\n---\r\nFirst.\r\n\r\nSecond.\r\n\r\nThird.\n";

test.use({
  serviceWorkers: "block",
  files: {
    ...LANDMARKS,
    "windows.md": WINDOWS,
    "notes/empty.md": "---\ntype: Note\nowner: us # ask first\nlimits:\n  rows: 5\n---\n",
    "templates/meeting.md": concept("Meeting", "## Agenda of {{title}}", "status: draft\n"),
  },
});

const bodyOf = (file = "") => file.slice(file.indexOf("\n---") + 4).replace(/^\r?\n/, "");

async function press(page: Page, ...keys: string[]) {
  for (const key of keys) await page.keyboard.press(key);
}

/** Breaks a method in the worker, as a failing disk would. Returns how to mend it. */
async function breakStorage(page: Page, owner: string, method: string, name: string) {
  const [worker] = page.workers();
  await worker.evaluate(
    ([owner, method, name]) => {
      const { prototype } = self[owner];
      const sound = prototype[method];
      self["mend"] = () => void (prototype[method] = sound);
      prototype[method] = () => {
        throw new DOMException("The disk failed.", name);
      };
    },
    [owner, method, name],
  );
  return () => worker.evaluate(() => self["mend"]());
}

test("writing by keyboard: lists, formatting, links, preview and images", async ({ joined: page, hub }) => {
  const refused = [];
  page.on(
    "console",
    (message) => message.text().includes("Content Security Policy") && refused.push(message.text()),
  );
  await page.goto(hub.url("notes/empty"));
  await expect(page.getByRole("button", { name: "Edit", exact: true })).toBeVisible();
  await press(page, "ControlOrMeta+e");
  await expect(editor(page)).toBeFocused();

  await page.keyboard.type("- bold");
  await press(page, "ControlOrMeta+b");
  await expect(editor(page)).toContainText("**bold**");
  await press(page, "End", "Enter", "Tab");
  await page.keyboard.type("see [[gloss");
  await expect(page.getByRole("option", { name: /^Glossary/, selected: true })).toBeVisible();
  await expect(page.getByRole("option", { name: /^glossnot written/ })).toBeVisible();
  await expectAccessible(page);
  await press(page, "Enter", "Enter");
  await page.keyboard.type("[ ] job");
  await press(page, "Enter", "Shift+Home", "Shift+Home", "Delete", "Enter");
  await expect(editor(page)).not.toContainText("**");
  await editor(page).getByRole("checkbox").click();
  await typeAfter(page, "see", ".");
  await press(page, "ControlOrMeta+End");

  await editor(page).evaluate(
    (content, bytes) => {
      const clipboardData = new DataTransfer();
      clipboardData.items.add(new File([new Uint8Array(bytes)], "my shot.png", { type: "image/png" }));
      content.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
    },
    [...(LANDMARKS["images/logo.png"] as Uint8Array)],
  );
  await expect(editor(page).getByRole("img", { name: "my shot" })).toHaveJSProperty("naturalWidth", 192);

  await press(page, "Escape");
  await expect(page.getByRole("button", { name: "Edit", exact: true })).toBeFocused();
  await expect(article(page).getByRole("link", { name: "Glossary" })).toBeVisible();
  await expect
    .poll(() => bodyOf(hub.read("notes/empty.md")).replace(/-[0-9a-f]{8}\./, "."))
    .toBe("- **bold**\n  - see [Glossary](../glossary.md).\n  - [x] job\n\n![my shot](assets/my%20shot.png)");
  expect(refused).toEqual([]);
});

test("B1, B3: typing outlives an instant reload, and a closed tab that could not save it", async ({
  joined: page,
  hub,
  context,
}) => {
  await edit(page, hub.url("guides/start"));
  await typeAfter(page, "The first paragraph.", " Reloaded.");
  await page.reload();
  await expect(article(page)).toContainText("The first paragraph. Reloaded.");

  await startEditing(page);
  await breakStorage(page, "IDBDatabase", "transaction", "QuotaExceededError");
  await typeAfter(page, "The second paragraph.", " Closed.");
  await expect(page.getByRole("alert").filter({ hasText: "Not saved" })).toBeVisible();
  const download = page.waitForEvent("download");
  await page.getByRole("button", { name: "Download your text" }).click();
  expect(readFileSync(await (await download).path(), "utf8")).toMatch(
    /^---\n[^]*second paragraph\. Closed\./,
  );
  await page.close();
  await (await context.newPage()).goto(hub.url("glossary"));
  await expect
    .poll(() => hub.read("guides/start.md"))
    .toContain("paragraph. Reloaded.\n\nThe second paragraph. Closed.\n");
  expect(await hub.json("status")).toMatchObject({ conflicts: 0 });
});

test("B2: a page that fails to load shows why, offers no editor and writes nothing", async ({
  joined: page,
  hub,
}) => {
  const { viewHash } = await hub.json("status");
  await page.goto(hub.url("guides/tour"));
  await article(page).getByRole("link", { name: "the start" }).click();
  await expect(article(page)).toContainText("The first paragraph.");
  const mend = await breakStorage(page, "IDBDatabase", "transaction", "UnknownError");
  await page.goBack();
  await expect(page.getByRole("alert").first()).toContainText(/disk failed|storage/);
  await expect(page.getByRole("button", { name: "Edit", exact: true })).toBeHidden();
  await mend();
  await edit(page, hub.url("guides/tour"));
  await expect(editor(page)).toContainText("A picture:");
  await finishEditing(page);
  expect(await hub.json("status")).toMatchObject({ viewHash });
});

test("B7: an edit arrives in a CRLF page under the cursor and an input method, and undo leaves it", async ({
  joined: page,
  hub,
  context,
}) => {
  const onDisk = () => bodyOf(hub.read("windows.md"));
  await edit(page, hub.url("windows"));
  await typeAfter(page, "Second.", " Mine");
  await expect.poll(onDisk).toContain("Mine");
  hub.write({ "windows.md": hub.read("windows.md").replace("First.", "First.\r\nTheirs.") });
  await expect(editor(page)).toContainText("Theirs.");

  const input = await context.newCDPSession(page);
  await input.send("Input.imeSetComposition", { text: "にほん", selectionStart: 3, selectionEnd: 3 });
  await expect.poll(onDisk).toContain("にほん");
  hub.write({
    "windows.md": hub
      .read("windows.md")
      .replace("Theirs.", "Theirs, twice.")
      .replace("type: Note", "type: Memo"),
  });
  await expect(article(page).getByRole("link", { name: "Memo" })).toBeVisible();
  await input.send("Input.insertText", { text: "日本" });
  await expect(editor(page)).toContainText("twice");
  await page.keyboard.type("\nMore");
  await expect.poll(onDisk).toBe("First.\r\nTheirs, twice.\r\n\r\nSecond. Mine日本\r\nMore\r\n\r\nThird.\n");

  await press(page, ...Array(20).fill("ControlOrMeta+z"));
  await expect.poll(onDisk).toBe("First.\r\nTheirs, twice.\r\n\r\nSecond.\r\n\r\nThird.\n");
  expect(hub.read("windows.md")).toMatch(/^\uFEFF---\r\n/);
});

test.describe("on a phone", () => {
  test.use(PHONE);

  test("properties, templates, today's note and the toolbar", async ({ joined: page, hub }) => {
    await edit(page, hub.url("notes/empty"));
    const toolbar = page.getByRole("toolbar", { name: "Formatting" });
    await toolbar.getByRole("button", { name: "Insert a template" }).tap();
    await page.getByRole("button", { name: "meeting" }).tap();
    await expect(editor(page)).toContainText("Agenda of empty");
    await toolbar.getByRole("button", { name: "Task list" }).tap();
    await expect(editor(page)).toBeFocused();

    // The keyboard shrinks the visual viewport and leaves the window as it is.
    await page.evaluate(() => {
      Object.defineProperty(visualViewport, "height", { value: 500 });
      visualViewport.dispatchEvent(new Event("resize"));
    });
    await expect.poll(async () => (await toolbar.boundingBox()).y).toBeLessThan(500 - 40);
    await page.evaluate(
      () => delete (visualViewport as object)["height"] && visualViewport.dispatchEvent(new Event("resize")),
    );

    await page.getByRole("button", { name: "Properties" }).last().tap();
    await page.getByLabel("owner", { exact: true }).fill("them");
    await page.getByLabel("limits", { exact: true }).fill("limits: [");
    await page.getByLabel("type", { exact: true }).focus();
    await expect(page.getByRole("alert")).toContainText("not valid YAML");
    await page.getByLabel("limits", { exact: true }).fill("limits:\n  rows: 6");
    await page.getByRole("button", { name: "Add a property" }).tap();
    await submit(page, { Name: "tags", Value: "one, two" });
    await page.getByRole("button", { name: "Remove one" }).tap();
    await expect
      .poll(() => hub.read("notes/empty.md"))
      .toMatch(
        /owner: them # ask first\nlimits:\n {2}rows: 6\nstatus: draft\ntags:\W+two\W+---\n\n## Agenda of empty\n- \[ \] $/,
      );
    await expectAccessible(page);

    await page.getByLabel("owner", { exact: true }).fill("nobody");
    await press(page, "ControlOrMeta+e");
    await expect.poll(() => hub.read("notes/empty.md")).toContain("owner: nobody");
    await press(page, "t");
    await expect(page).toHaveURL(/\/journal\/\d{4}-\d\d-\d\d$/);
    await expect(editor(page)).toBeFocused();
  });
});
