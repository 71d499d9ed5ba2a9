import { article, edit, finishEditing, typeAfter } from "./testing/app.ts";
import { expect, test } from "./testing/fixtures.ts";

test.use({ files: { "note.md": "---\ntype: Note\n---\nOne.\n\nTwo.\n" } });

test("a browser that was offline during a compaction moves to the successor with its edit", async ({
  hub,
  joined: page,
}) => {
  await edit(page, hub.url("note"));
  await hub.stop();
  await typeAfter(page, "One.", " Offline.");
  await finishEditing(page);
  const { vault } = await hub.json("compact");
  hub.write({ "note.md": hub.read("note.md").replace("Two.", "Two, afterwards.") });
  await hub.start();

  await expect(page).toHaveURL(new RegExp(`/v/${vault}/note$`));
  await expect(article(page)).toContainText(/One\. Offline\.\s*Two, afterwards\./);
  await expect.poll(() => hub.read("note.md")).toContain("One. Offline.\n\nTwo, afterwards.");
  await page.goto(hub.url("note"));
  await expect(page).toHaveURL(new RegExp(`/v/${vault}/note$`));
});
