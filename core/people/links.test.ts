import fc from "fast-check";
import { expect, test } from "vitest";
import { displayName } from "../governance/ops.ts";
import { systemRandom } from "../ports.ts";
import { formatHostingLink, formatLink, newSecret, parseHostingLink, parseLink } from "./links.ts";
import { fittedName } from "./names.ts";
import { parseRecoveryKey, recoveryKeyOf } from "./secrets.ts";

const key = Uint8Array.from({ length: 32 }, (_, at) => 255 - at * 8);
const link = {
  hub: "https://wiki.example:8443",
  vault: "ab".repeat(32),
  invite: newSecret(systemRandom),
  key,
};
const text = formatLink(link);

test.each([
  ["as made", text],
  ["with space around it", ` ${text}\r\n`],
  ["in angle brackets", `<${text}>`],
  ["quoted, ending a sentence", `"${text}".`],
  ["wrapped by a mail program", `${text.slice(0, 72)}\n${text.slice(72)}`],
  ["with a tracking parameter", text.replace("#", "?utm_source=chat#")],
])("an invite link is read %s", (_, pasted) => {
  expect(parseLink(pasted)).toEqual(link);
});

test("secrets stay in the fragment, and out of errors", () => {
  expect(text.split("#")[0]).toBe(`${link.hub}/v/${link.vault}`);
  for (const bad of [text.slice(0, -1), text.replace("/v/ab", "/v/"), `ftp${text.slice(5)}`, ""]) {
    expect(() => parseLink(bad)).toThrow(
      /^That is not a whole invite link\. Copy all of it, or ask for another\.$/,
    );
  }
});

test("a hosting link is not an invite link", () => {
  const hosting = { hub: link.hub, ticket: link.invite };
  expect(parseHostingLink(formatHostingLink(hosting))).toEqual(hosting);
  expect(() => parseHostingLink(text)).toThrow("not a hosting link");
  expect(() => parseLink(formatHostingLink(hosting))).toThrow("not a whole invite link");
});

test("a recovery key survives being written down, and a slip in it is noticed", () => {
  const written = recoveryKeyOf(key);
  expect(written).toMatch(/^[0-9A-F]{5}(-[0-9A-F]{5}){13}$/);
  const retyped = written.toLowerCase().replaceAll("-", " – ").replaceAll("0", "O").replaceAll("1", "l");
  expect(parseRecoveryKey(retyped)).toEqual(key);
  expect(() => parseRecoveryKey(`E${written.slice(1)}`)).toThrow("not a recovery key");
  expect(() => parseRecoveryKey(written.slice(0, -1))).toThrow("not a recovery key");
});

test("any text can be fitted to a name", () => {
  const texts = fc.string({ unit: "binary", maxLength: 150, size: "max" });
  fc.assert(fc.property(texts, (any) => displayName.safeParse(fittedName(any, "Guest")).success));
});
