import { readFileSync, writeFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { encode } from "uqr";
import { writeFiles } from "../cli/testing/computer.ts";
import { expectAccessible, PHONE } from "./testing/access.ts";
import { article, status, submit, synced } from "./testing/app.ts";
import { LANDMARKS } from "./testing/bundle.ts";
import { expect, test } from "./testing/fixtures.ts";

test.use({ files: LANDMARKS, serviceWorkers: "block" });

const press = (page: Page, name: string | RegExp) => page.getByRole("button", { name }).press("Enter");

async function pick(page: Page, button: string, path: string) {
  const chooser = page.waitForEvent("filechooser");
  await press(page, button);
  await (await chooser).setFiles(path);
}

async function fromSwitcher(page: Page, vault: string, item: string) {
  await press(page, vault);
  await page.getByRole("menuitem", { name: item }).press("Enter");
}

test("with no hub: a folder becomes a vault, leaves as a zip, returns encrypted, and goes on a hub", async ({
  page,
  hub,
}) => {
  const [folder, zip] = [hub.cli.path("Field notes"), hub.cli.path("Copy.zip")];
  writeFiles(folder, { "README.md": "# Herons\r\n\r\nThey stand still.\r\n", ".obsidian/app.json": "{}" });
  await page.goto(hub.origin);
  await pick(page, "Open a folder", folder);
  await expect(page.getByLabel("Vault name")).toHaveValue("Field notes");
  await expectAccessible(page);
  await submit(page, { "Your name": "Tester" });
  await expect(article(page)).toContainText(/Herons.*by Tester.*They stand still/s);
  await expect(status(page)).toHaveText("Not on a hub");
  await press(page, "Details");
  await expect(page.getByRole("dialog")).toContainText(/Skipped.*\.obsidian/s);
  await page.keyboard.press("Escape");

  const downloading = page.waitForEvent("download");
  await fromSwitcher(page, "Field notes", "Export a zip");
  await (await downloading).saveAs(zip);
  await fromSwitcher(page, "Field notes", "Add a vault");

  await test.step("a broken zip leaves no vault behind", async () => {
    const broken = hub.cli.path("Broken.zip");
    writeFileSync(broken, readFileSync(zip).subarray(0, 60));
    await pick(page, "Open a zip", broken);
    await press(page, "Create");
    await expect(page.getByRole("alert")).toContainText("zip");
    await page.keyboard.press("Escape");
  });

  const dataTransfer = await page.evaluateHandle(
    (bytes) => {
      const dropped = new DataTransfer();
      dropped.items.add(new File([Uint8Array.from(bytes)], "Copy.zip"));
      return dropped;
    },
    [...readFileSync(zip)],
  );
  await page.getByRole("main").dispatchEvent("drop", { dataTransfer });
  await page.getByRole("checkbox", { name: "Encrypt" }).press("Space");
  await press(page, "Create");
  await expect(page.getByRole("dialog", { name: "recovery key" })).toContainText(/([\dA-F]{5}-){13}/);
  await press(page, "I have kept it");
  await expect(article(page)).toContainText("They stand still.");

  await fromSwitcher(page, "Copy", "Put on a hub");
  await page.getByLabel("Hosting link").fill((await hub.json("hub", "allow")).link);
  await page.keyboard.press("Enter");
  await synced(page);
  expect(await hub.json("hub", "vaults")).toMatchObject({ vaults: [{ encrypted: true }] });

  await press(page, "Copy");
  await expect(page.getByRole("menuitem")).toContainText(["Copy", "Field notes", "Add a vault"]);
  await expect(page.getByRole("menuitem", { name: "Broken" })).toHaveCount(0);
  await page.getByRole("menuitem", { name: "Field notes" }).press("Enter");
  await page.getByRole("link", { name: "Settings" }).press("Enter");
  await press(page, "Remove from this device");
  await press(page, "Remove and lose it");
  await expect(page.getByRole("navigation", { name: "Your vaults" }).getByRole("link")).toContainText([
    "Copy",
  ]);
  await expect(page.getByText("Field notes")).toHaveCount(0);
});

test.describe("on a phone", () => {
  test.use(PHONE);

  test("a cut invite and a wrong one say what to do, and a scanned one joins", async ({ page, hub }) => {
    const invite = await hub.invite();
    // The camera sees the invite's QR code.
    await page.addInitScript(
      (squares) => {
        navigator.mediaDevices.getUserMedia = async () => {
          const canvas = Object.assign(document.createElement("canvas"), {
            width: 8 * squares.length,
            height: 8 * squares.length,
          });
          const [stream, context] = [canvas.captureStream(), canvas.getContext("2d")];
          squares.forEach((row, y) =>
            row.forEach((dark, x) =>
              Object.assign(context, { fillStyle: dark ? "#000" : "#fff" }).fillRect(8 * x, 8 * y, 8, 8),
            ),
          );
          return stream;
        };
      },
      encode(invite, { border: 4 }).data,
    );

    await page.goto(hub.url("glossary"));
    await expect(page.getByRole("heading")).toHaveText("You need an invite");
    await page.goto(invite.slice(0, -3));
    await expect(page.getByRole("alert")).toContainText("not a whole invite link");
    await page.goto(invite.replace(/invite=.{22}/, `invite=${"a".repeat(22)}`));
    await expect(page.getByRole("heading")).toHaveText("Could not join this vault");
    await expect(status(page)).toContainText(/invite/);

    await press(page, "Use another invite");
    await press(page, "Scan a QR code");
    await expect(page.getByLabel("Invite link")).toHaveValue(invite);
    await expectAccessible(page);
    await page.getByLabel("Your name").fill("Tester");
    await page.keyboard.press("Enter");
    await synced(page);
    await expect(page.getByRole("link", { name: "Glossary" })).toBeVisible();
  });
});

test("a browser that lacks what is needed is told so", async ({ page, hub }) => {
  await page.addInitScript(
    () => void (crypto.subtle.importKey = () => Promise.reject(new Error("Unknown algorithm"))),
  );
  await page.goto(await hub.invite());
  await expect(page.getByRole("alert")).toContainText("cannot sign changes with Ed25519");

  await page.route("http://wiki.test/**", async (route) =>
    route.fulfill({ response: await page.request.get(hub.origin + new URL(route.request().url()).pathname) }),
  );
  await page.goto(`http://wiki.test/v/${hub.vault}/`);
  await expect(page.getByRole("alert")).toContainText("only on HTTPS or on localhost");
  await page.unrouteAll({ behavior: "ignoreErrors" });
});

test("an app whose worker cannot be fetched says so, and does not hang", async ({ page, hub }) => {
  await page.route("**/assets/worker-*.js", (route) => route.abort());
  await page.goto(await hub.invite());
  await expect(page.getByText("Part of the app did not load")).toBeVisible();
});
