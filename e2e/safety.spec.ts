import { article } from "./testing/app.ts";
import { concept, LANDMARKS } from "./testing/bundle.ts";
import { expect, test } from "./testing/fixtures.ts";

/** A host that exists only as a route of the test's own browser. */
const ELSEWHERE = "https://elsewhere.test";
const RUN = "top.ran=1";
const MARKUP = `<img src=x onerror=${RUN}>`;

const ACTIVE = [
  `<script>${RUN}</script>`,
  MARKUP,
  `<svg onload="${RUN}"><image href="${ELSEWHERE}/svg"/></svg>`,
  `<details open ontoggle="${RUN}"><summary>Folded</summary></details>`,
  `[Scripted](javascript:${RUN}) <a href="data:text/html,hello">Data</a> <a href="/x" ping="${ELSEWHERE}/ping">Ping</a>`,
  `<iframe src="${ELSEWHERE}/frame"></iframe><object data="${ELSEWHERE}/object"></object>`,
  `<video poster="${ELSEWHERE}/poster" src="${ELSEWHERE}/video"></video><img srcset="${ELSEWHERE}/srcset 1x">`,
  `<table background="${ELSEWHERE}/background"><tr><td>Cell</td></tr></table>`,
  `<style>article { display: none }</style><link rel="stylesheet" href="${ELSEWHERE}/css">`,
  `<meta http-equiv="refresh" content="0; url=${ELSEWHERE}/refresh"><base href="${ELSEWHERE}/">`,
  `<form action="${ELSEWHERE}/form"><input name="password"><button>Sign in</button></form>`,
  `<p class="sidebar" style="position: fixed" role="status" id="main" popover>Borrowed</p>`,
  `[[${MARKUP}]] $\\href{javascript:${RUN}}{a} \\includegraphics{${ELSEWHERE}/math}$ cited[^s]`,
  `\`\`\`"><img src=x onerror=${RUN}>\ncode\n\`\`\``,
  `\`\`\`mermaid\nflowchart LR\n  A["${MARKUP}"] --> B@{ img: "${ELSEWHERE}/diagram" }\n\`\`\``,
  `![Drawing](drawing.svg) ![](page.html) ![Remote](${ELSEWHERE}/picture.png)`,
];
const FIELDS = `tags: ["${MARKUP}"]\nresource: javascript:${RUN}\nsources:\n  - { id: s, title: "${MARKUP}", resource: "javascript:${RUN}" }\n`;

test.use({
  serviceWorkers: "block",
  files: {
    "active.md": concept(`"${MARKUP}"`, ACTIVE.join("\n\n"), FIELDS),
    [`${MARKUP}.md`]: "[Back](active.md)",
    "drawing.svg": `<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9" onload="${RUN}"><image href="${ELSEWHERE}/inner"/></svg>`,
    "page.html": `<script>${RUN}</script>${MARKUP}`,
  },
});

test.describe("with the content security policy switched off", () => {
  test.use({ bypassCSP: true });

  test("nothing in a page, title, name or attachment runs, restyles or fetches", async ({
    joined: page,
    hub,
    context,
  }) => {
    const fetched: string[] = [];
    await context.route(`${ELSEWHERE}/**`, (route) => {
      fetched.push(new URL(route.request().url()).pathname);
      return route.fulfill({ body: Buffer.from(LANDMARKS["images/logo.png"]) });
    });
    await page.goto(hub.url("active"));
    await expect(page.getByRole("heading", { level: 1 })).toHaveText(MARKUP);
    await expect(page.getByRole("treeitem", { name: MARKUP })).toBeVisible();
    await expect(page.getByRole("img", { name: "Drawing" })).toHaveAttribute("src", /^data:/);
    await expect(page.getByRole("img", { name: /^Diagram/ })).toBeVisible();
    await page.getByRole("button", { name: "fields" }).click();
    await expect(page.getByText("Borrowed")).toHaveCSS("position", "static");
    await expect(page.getByRole("status")).toHaveCount(1);
    await expect(
      article(page).locator(
        "script, style, link, meta, base, iframe, object, form, input, video, [ping], [href^=javascript], [href^=data]",
      ),
    ).toHaveCount(0);
    expect(fetched).toEqual([]);

    await page.getByRole("button", { name: "Load “Remote” from elsewhere.test" }).press("Enter");
    await expect.poll(() => fetched).toEqual(["/picture.png"]);

    await page.getByRole("treeitem", { name: "page.html" }).click();
    await expect(article(page)).toContainText("<script>");
    await page.getByRole("link", { name: "Settings" }).click();
    await page.getByRole("checkbox", { name: "Always load them" }).check();
    await page.getByRole("treeitem", { name: "active" }).click();
    await page.getByText("cited").scrollIntoViewIfNeeded();
    await expect(page.getByRole("img", { name: "Remote" })).toBeVisible();
    expect(new Set(fetched)).toEqual(new Set(["/picture.png"]));
    expect(await page.evaluate("top.ran")).toBeUndefined();
  });
});

test("the content security policy stops what gets past the sanitiser", async ({ joined: page }) => {
  const violated = await page.evaluate(async (markup) => {
    const directives: string[] = [];
    const both = new Promise((resolve) =>
      addEventListener(
        "securitypolicyviolation",
        (event) => directives.push(event.effectiveDirective) === 2 && resolve(0),
      ),
    );
    document.body.insertAdjacentHTML("beforeend", `<style>main { display: none }</style>${markup}`);
    await both;
    return directives.sort();
  }, MARKUP);
  expect(violated).toEqual(["script-src-attr", "style-src-elem"]);
  expect(await page.evaluate("top.ran")).toBeUndefined();
});
