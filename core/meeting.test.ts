import { expect, test } from "vitest";
import { importFiles } from "./bundle/import.ts";
import { sourceOf } from "./bundle/source.ts";
import { exchange, newMember, newReplica, newVault, read, write } from "./testing/replicas.ts";

async function twoDevices() {
  const laptop = await newVault();
  return [laptop, await newMember(laptop)];
}

test("S6: two devices that import the same files before they meet have one page each", async () => {
  const files = {
    "a.md": "---\ntype: Note\ntags: [x]\n---\nA\n",
    "b/plain.md": "B\r\n",
    "c.png": "\x00\x01",
  };
  const devices = await twoDevices();
  for (const device of devices) {
    await importFiles(
      device,
      Object.entries(files).map(([path, text]) => sourceOf(path, new Blob([text]))),
    );
  }
  await write(devices[0], "b/plain.md", "B\r\nMore\r\n");
  await exchange(...devices);
  for (const device of devices) {
    expect((await device.pages.list()).map(({ path }) => path)).toEqual(Object.keys(files));
    expect([await read(device, "b/plain.md"), await device.pages.flags()]).toEqual(["B\r\nMore\r\n", []]);
  }
});

test("S7: two of today's notes are both kept, flagged, and combined in one step", async () => {
  const [laptop, phone] = await twoDevices();
  await write(laptop, "today.md", "# Today\n\n- from the laptop\n");
  await write(phone, "today.md", "# Today\n\n- from the phone\n");
  await exchange(laptop, phone);
  const [{ kind, holder, page }, ...others] = await phone.pages.flags();
  expect([kind, others, page.path]).toEqual(["collision", [], expect.stringMatching(/^today\.conflict-/)]);

  await phone.change((draft) => draft.combine(holder.id, page.id));
  await exchange(laptop, phone);
  expect(await read(laptop, "today.md")).toMatch(
    /^# Today\n\n- from the (laptop|phone)\n- from the (?!\1)\w+\n$/,
  );
  expect([(await laptop.pages.list()).length, await laptop.pages.flags()]).toEqual([1, []]);
});

test("B8: two devices that change neighbouring emoji keep both changes whole", async () => {
  const [laptop, phone] = await twoDevices();
  const line = (emoji) => `A line that is longer than a patch of it: ${emoji}\n`;
  await write(laptop, "a.md", line("😀😀"));
  await exchange(laptop, phone);
  await write(laptop, "a.md", line("😁😀"));
  await write(phone, "a.md", line("😀😂"));
  await exchange(laptop, phone);
  expect([await read(laptop, "a.md"), await read(phone, "a.md")]).toEqual([line("😁😂"), line("😁😂")]);
});

test("I4: what is typed into a proposed page while it is being turned down is proposed again", async () => {
  const keeper = await newVault();
  const guest = await newReplica();
  await exchange(keeper, guest);
  await write(guest, "idea.md", "First thought.\n");
  await exchange(keeper, guest);
  const [{ proposed, by }] = await keeper.pages.flags();
  await keeper.change((draft) => draft.dismiss(proposed.id, by));
  // Another record first, so that the edit sorts after the answer.
  await write(guest, "other.md", "Other.\n");
  await write(guest, "idea.md", "First thought.\nSecond thought.\n");
  await exchange(keeper, guest);
  const bodies = (await keeper.pages.flags()).map(({ proposed }) => proposed.body);
  expect([bodies.sort(), await keeper.pages.list()]).toEqual([
    ["First thought.\nSecond thought.\n", "Other.\n"],
    [],
  ]);
});
