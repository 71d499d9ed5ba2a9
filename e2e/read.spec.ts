import { expectAccessible } from "./testing/access.ts";
import { article, offlineReady } from "./testing/app.ts";
import { concept } from "./testing/bundle.ts";
import { expect, test } from "./testing/fixtures.ts";
import { SHOWCASE } from "./testing/showcase.ts";

const entries = Array.from(
  { length: 1000 },
  (_, at) => `* [Entry ${at}](/entry-${at}.md) - ${"word ".repeat(40)}`,
);

test.use({
  files: {
    ...SHOWCASE,
    "long.md": concept("Long", `${entries.join("\n")}\n\n## The end\n\n[Depots](tables/depots.md)`),
  },
});

test("a page shows its facts, and can be read, ticked and verified by keyboard", async ({
  joined: page,
  hub,
}) => {
  const link = (name: string) => article(page).getByRole("link", { name, exact: true });
  await page.goto(hub.url("metrics/on-time-delivery"));

  await test.step("facts, fields, code and footnotes", async () => {
    await expect(page.getByRole("heading", { level: 1 })).toHaveText("On-time delivery");
    for (const name of ["Metric", "Machine-confirmed", "stable", "#delivery"])
      await expect(link(name)).toBeVisible();
    await page.getByRole("button", { name: "7 fields" }).press("Enter");
    await expect(page.getByRole("definition").filter({ hasText: /^catalog-agent\/1.4$/ })).toBeVisible();
    await expect(page.locator("pre .hljs-keyword").first()).toHaveText("SELECT");
    await link("1").press("Enter");
    await expect(page.locator(".footnotes li")).toBeFocused();
    await expect(link("The delivery promise")).toHaveAttribute(
      "href",
      "https://example.org/delivery-promise",
    );
  });

  await test.step("outline, backlinks and previews", async () => {
    await page
      .getByRole("navigation", { name: "Outline" })
      .getByRole("link", { name: "Targets" })
      .press("Enter");
    await expect(page.getByRole("heading", { name: "Targets" })).toBeFocused();
    await expect(page.getByRole("region", { name: "Backlinks" })).toContainText(
      "Cheaper routes tend to lower on-time delivery",
    );
    await link("parcels").focus();
    await expect(page.getByRole("tooltip")).toContainText("One row for each parcel");
    await expectAccessible(page);
  });

  await test.step("ticks and a verification reach the folder", async () => {
    for (const name of ["Split the target", "Agree on how"])
      await page.getByRole("checkbox", { name }).press("Space");
    await expect.poll(() => hub.read("metrics/on-time-delivery.md")).toMatch(/\[x\] Split.*\n- \[x\] Agree/);
    await expect(page.getByRole("checkbox", { name: "Agree on how" })).toBeFocused();
    await page.getByRole("button", { name: "Verify" }).press("Enter");
    await expect(link("Human-reviewed")).toBeVisible();
    await expect(article(page)).toContainText("Signed by");
  });

  await test.step("a contract leads to its attester", async () => {
    await link("On-time rate").press("Enter");
    await expect(page.getByRole("region", { name: "Contract" })).toContainText(
      /postgres.*week\s+date, required/s,
    );
    await link("/scripts/attest.py").press("Enter");
    await expect(article(page)).toContainText("def attest(receipt)");
    await page.goBack();
    await page.goBack();
  });

  await test.step("a link to a missing page offers to create it", async () => {
    await expect(link("rescheduled")).toHaveAccessibleDescription("This page does not exist yet");
    await link("rescheduled").press("Enter");
    await page.getByRole("button", { name: "Create this page" }).press("Enter");
    await expect(page.getByRole("textbox", { name: "Page text" })).toBeFocused();
    await expect.poll(() => hub.read("tables/reschedules.md")).toContain("title: reschedules");
  });

  await test.step("a long page opens at an anchor, and Back returns to the place", async () => {
    await page.goto(hub.url("long#the-end"));
    await expect(page.locator("h2", { hasText: "The end" })).toBeInViewport();
    await expect(article(page).locator("li")).toHaveCount(entries.length);
    await page.locator("article a", { hasText: "Depots" }).press("Enter");
    await expect(page.locator("h1")).toHaveText("Depots");
    await expect(link("Stale")).toBeVisible();
    await page.goBack();
    await expect(page.locator("h2", { hasText: "The end" })).toBeInViewport();
  });
});

test("math, diagrams, embeds and images work offline on first use", async ({ joined: page, hub }) => {
  await offlineReady(page);
  await hub.stop();
  await page.goto(hub.url("playbooks/late-parcels"));
  await expect(page.locator("math")).toHaveCount(2);
  await expect(article(page)).toContainText("from $5 to $10 a parcel");
  await expect(article(page)).toContainText("A depot sorts up to its belt's limit.");
  await expect(article(page)).not.toContainText("Most open at five.");
  for (const name of [/^Diagram/, "logo.png"]) {
    await expect
      .poll(() => page.getByRole("img", { name }).evaluate((image: HTMLImageElement) => image.naturalWidth))
      .toBeGreaterThan(0);
  }
  await page.getByText("Before you page anyone").press("Enter");
  await expect(page.getByText("Check for a public holiday.")).toBeVisible();
  await page.emulateMedia({ colorScheme: "dark" });
  await expectAccessible(page);
  await article(page).getByRole("link", { name: "on-time delivery" }).press("Enter");
  await expect(page).toHaveURL(hub.url("metrics/on-time-delivery"));
});
