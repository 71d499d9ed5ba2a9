import type { Page } from "@playwright/test";
import { expectAccessible, PHONE } from "./testing/access.ts";
import { article, join, submit } from "./testing/app.ts";
import { generateBundle } from "./testing/bundle.ts";
import { expect, test } from "./testing/fixtures.ts";
import { SHOWCASE } from "./testing/showcase.ts";

test.use({ files: { ...generateBundle(300, 5), ...SHOWCASE }, serviceWorkers: "block" });

const title = (page: Page) => page.getByRole("heading", { level: 1 });

async function search(page: Page, text: string) {
  await page.keyboard.press("ControlOrMeta+k");
  await page.keyboard.type(text);
}

/** Enter does not wait for the results, as a quick typist does not. */
async function goTo(page: Page, text: string, heading: string) {
  await search(page, text);
  await page.keyboard.press("Enter");
  await expect(title(page)).toHaveText(heading);
}

const indexed = (page: Page) =>
  expect(page.getByRole("region", { name: "Backlinks" })).toContainText("Linked from 3 pages");

test("the palette, tables, tags, wanted pages, changes and the graph, by keyboard", async ({ page, hub }) => {
  await join(page, await hub.invite("writer"));
  await page.getByRole("link", { name: "Settings" }).press("Enter");
  await page.getByRole("button", { name: "Change your name" }).press("Enter");
  await page.getByRole("textbox", { name: "Your name" }).fill("Tester");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("main")).toContainText("signed as Tester");
  const firstOption = page.getByRole("option").first();
  const cells = page.getByRole("table").getByRole("link");

  await test.step("the palette", async () => {
    await page.goto(hub.url("metrics/on-time-delivery"));
    await expect(article(page)).toBeVisible();
    await search(page, "belt");
    await expect(firstOption).toContainText("Depots");
    await expect(firstOption.locator("mark")).toHaveText("belt");
    await expectAccessible(page);
    await page.keyboard.press("Escape");
    await indexed(page);
    await goTo(page, "cst pr parcel", "Cost per parcel");
    await goTo(page, "OTD", "On-time delivery");
    await goTo(page, "", "Cost per parcel");
    await goTo(page, "row is:stale", "Depots");
    await page.keyboard.press("?");
    await expect(page.getByRole("dialog", { name: "Keyboard shortcuts" })).toContainText("Edit this page");
    await page.keyboard.press("Escape");
    await goTo(page, "Zqxv", "Zqxv");
    await expect.poll(() => hub.read("zqxv.md")).toContain("title: Zqxv");
    await page.keyboard.press("Escape");
  });

  await test.step("tags lead to a table, which sorts and filters", async () => {
    await goTo(page, ">tags", "Tags");
    await page.getByRole("link", { name: "warehouse 2" }).press("Enter");
    await expect(cells).toHaveText(["Depots", "Parcels"]);
    await page.getByRole("button", { name: "rows" }).press("Enter");
    await page.getByRole("button", { name: "rows" }).press("Enter");
    await expect(cells).toHaveText(["Parcels", "Depots"]);
    await expectAccessible(page);
    await page.getByRole("button", { name: "Stale", exact: true }).press("Enter");
    await expect(cells).toHaveText(["Depots"]);
  });

  await test.step("wanted pages, and changes by writer", async () => {
    await goTo(page, ">wanted", "Wanted pages");
    await expect(page.getByRole("main").getByRole("listitem")).toContainText([
      "Wanted by 1 page: On-time delivery",
    ]);
    await goTo(page, ">recent", "Recent changes");
    const writers = page.getByRole("group", { name: "Writer" }).getByRole("button", { pressed: false });
    const changes = page.getByRole("main").getByRole("listitem");
    await writers.filter({ hasText: "Tester" }).press("Enter");
    await expect(changes).toContainText(["Zqxv"]);
    await expect(changes).toHaveCount(1);
    await expectAccessible(page);
  });

  await test.step("the graph", async () => {
    await goTo(page, "Cost per parcel", "Cost per parcel");
    await page.getByRole("link", { name: "Graph around this page" }).press("Enter");
    const listed = page.getByRole("navigation", { name: "The most linked pages" }).getByRole("link");
    await expect(listed).toHaveText(["Cost per parcel", "On-time delivery"]);
    await page.getByRole("button", { name: "Two links away" }).press("Enter");
    await expect(listed).toHaveCount(6);
    await expectAccessible(page);
    // A graph of one page has it in the middle.
    await page.goto(hub.url(".graph?around=zqxv.md"));
    await expect(async () => {
      // An earlier click may have landed since.
      for (const canvas of await page.locator("canvas").all()) await canvas.click({ timeout: 1000 });
      await expect(title(page)).toHaveText("Zqxv", { timeout: 1000 });
    }).toPass();
  });
});

test("the tree shows only the rows in view, and moves pages by drag or by keyboard", async ({
  joined: page,
  hub,
}) => {
  const tree = page.getByRole("tree");
  const item = (name: string) => page.getByRole("treeitem", { name, exact: true });

  await page.goto(hub.url("notes/note-250"));
  await expect(item("note-250")).toBeInViewport();
  expect(await page.getByRole("treeitem").count()).toBeLessThan(100);
  for (const key of ["ArrowDown", "Enter"]) await tree.press(key);
  await expect(title(page)).toHaveText("Note 251");

  await tree.press("F2");
  await submit(page, { Name: "moved", Folder: "tables" });
  await expect(page).toHaveURL(hub.url("tables/moved"));
  await expect(item("moved")).toHaveAttribute("aria-selected", "true");
  await expect.poll(() => hub.read("notes/note-250.md")).toContain("(../tables/moved.md)");

  await item("depots").dragTo(item("scripts"));
  await expect.poll(() => hub.read("scripts/depots.md")).toContain("One row for each depot.");

  await item("tables").click();
  await tree.press("Delete");
  await submit(page, {});
  await expect(item("tables")).toBeHidden();
  await page.getByRole("button", { name: "Undo" }).press("Enter");
  await expect(item("tables")).toBeVisible();
});

test.describe("on a phone", () => {
  test.use(PHONE);

  test("every screen fits, and has a way back", async ({ joined: page, hub }) => {
    const open = async (name: string) => {
      await page.getByRole("button", { name: "Sidebar" }).tap();
      await page.getByRole("dialog").getByRole("link", { name }).tap();
      await expect(title(page)).toHaveText(name);
    };
    await page.getByRole("button", { name: "Sidebar" }).tap();
    for (const name of ["metrics", "on-time-delivery"]) await page.getByRole("treeitem", { name }).tap();
    await indexed(page);
    await expectAccessible(page);
    for (const name of ["All pages", "Tags", "Graph", "Settings"]) {
      await open(name);
      await expect(page.getByRole("main")).toContainText(/\d+ (pages|tags)/);
      await expectAccessible(page);
      await page.getByRole("button", { name: "Back" }).tap();
      await expect(page).toHaveURL(hub.url("metrics/on-time-delivery"));
    }
  });
});
