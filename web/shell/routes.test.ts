import { expect, test } from "vitest";
import { pageUrl, routeOf, screenUrl } from "./routes.ts";

const vault = "ab".repeat(32);

test.each(["a/b", "100% #1?", "日本語/é", "inbox", "a\\b", "%2e%2e/x"])(
  "%s survives the address bar",
  (name) => {
    const { pathname } = new URL(pageUrl(vault, `${name}.md`), "https://example.org");
    expect(routeOf(pathname)).toEqual({ kind: "page", vault, name });
  },
);

test("screens, folders and everything else", () => {
  expect(screenUrl(vault, "table", { tag: "a&b" })).toBe(`/v/${vault}/.table?tag=a%26b`);
  expect(routeOf(`/v/${vault}/.table`)).toEqual({ kind: "screen", vault, screen: "table" });
  expect(routeOf(pageUrl(vault, "a/")).name).toBe("a/");
  expect(routeOf(`/v/${vault}`).name).toBe("");
  expect(routeOf(`/v/${vault}/100%`).name).toBe("100%");
  expect(routeOf("/v/abc/page")).toEqual({ kind: "start" });
});
