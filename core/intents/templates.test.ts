import { expect, test } from "vitest";
import { fieldValues } from "../okf/values.ts";
import { systemClock } from "../ports.ts";
import { newVault, pageAt, read, write } from "../testing/replicas.ts";
import { applyTemplate, createFromTemplate, dailyNote, listTemplates } from "./templates.ts";

const MEETING =
  "---\ntype: Meeting\ntitle: Template\nday: {{date}}\nabout: '{{title}}'\nverified: {by: human:a}\n---\n{{title}} at {{time}}\n";
const lateOn4March = () =>
  newVault({ clock: { ...systemClock, now: () => new Date(2026, 2, 4, 23, 59).getTime() } });

test("a page from a template has its fields and text, filled in, and not its title or trust", async () => {
  const replica = await lateOn4March();
  await write(replica, "Templates/meeting.md", MEETING);
  expect(await listTemplates(replica)).toEqual([{ path: "Templates/meeting.md", name: "meeting" }]);
  const title = 'Q1: "$&"';
  const page = await pageAt(replica, await createFromTemplate(replica, "Templates/meeting.md", title));
  expect(Object.fromEntries(fieldValues(page))).toEqual({
    type: "Meeting",
    title,
    day: "2026-03-04",
    about: title,
  });
  expect(page.body).toBe(`${title} at 23:59\n`);
});

test("a template that is inserted adds only the fields that the page lacks", async () => {
  const replica = await lateOn4March();
  await write(replica, "templates/meeting.md", MEETING);
  const id = await write(replica, "call.md", "---\ntype: Call\nabout: us\n---\nOurs.\n");
  expect(await applyTemplate(replica, "templates/meeting.md", id)).toBe("call at 23:59\n");
  expect(await read(replica, "call.md")).toMatch(
    /^---\ntype: Call\nabout: us\nday: "?2026-03-04"?\n---\nOurs\.\n$/,
  );
});

test("today's note is made once, beside the latest one, from the daily template", async () => {
  expect(await dailyNote(await lateOn4March())).toBe("journal/2026-03-04.md");
  const replica = await lateOn4March();
  await write(replica, "old/2020-01-01.md", "");
  await write(replica, "Daily/2026-03-01.md", "");
  await write(replica, "templates/Daily note.md", "Plans for {{date}}\n");
  expect([await dailyNote(replica), await dailyNote(replica)]).toEqual(Array(2).fill("Daily/2026-03-04.md"));
  expect((await pageAt(replica, "Daily/2026-03-04.md")).body).toBe("Plans for 2026-03-04\n");
});
