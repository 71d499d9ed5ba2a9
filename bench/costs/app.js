import { installApp } from "../rows/opening.js";
import { atBothSizes, within } from "./cost.js";

/** Each takes the browser, and does what a user would in the app. */
function actionsOn({ files }, root) {
  const urlOf = ({ path }) => `${root}/${encodeURI(path.replace(/\.md$/, ""))}`;
  const pages = [1, 2, 3, 4, 5].map((sixth) => files[Math.floor((sixth * files.length) / 6)]);
  const largest = files.reduce((best, file) => (file.text.length > best.text.length ? file : best));

  async function click(browser, selector, text = "") {
    const press = (css, name) =>
      [...document.querySelectorAll(css)].find((each) => each.textContent.includes(name)).click();
    await browser.evaluate(press, selector, text);
    await browser.idle();
  }

  async function go(browser, href) {
    await browser.evaluate((url) => {
      const link = document.body.appendChild(Object.assign(document.createElement("a"), { href: url }));
      link.click();
      link.remove();
    }, href);
    await browser.idle();
  }

  const scroll = (browser, selector) =>
    browser.evaluate(async (css) => {
      for (let frame = 0; frame < 60; frame++) {
        document.querySelector(css).scrollBy(0, 600);
        await new Promise(requestAnimationFrame);
      }
    }, selector);

  return {
    async page(browser) {
      for (const page of pages) await go(browser, urlOf(page));
    },
    tree: (browser) => scroll(browser, "[role=tree]"),
    async search(browser) {
      await click(browser, "nav button", "Search");
      await browser.type("the table");
      await click(browser, "dialog [aria-label=Close]");
    },
    async keystroke(browser) {
      await click(browser, "header button", "Edit");
      await browser.type("Typed in. ");
      await click(browser, "header button", "Done");
    },
    async table(browser) {
      await go(browser, `${root}/.table`);
      await scroll(browser, "[role=table]");
    },
    async "largest page"(browser) {
      await go(browser, urlOf(largest));
      await scroll(browser, "html");
    },
  };
}

/** The row is the worst of the actions, with each action's worst over all runs beside it. */
async function longestTask(stage) {
  const browser = await stage.browser();
  const url = await installApp(stage, browser);
  await browser.timeUntilShown(url, stage.sample.word);
  await browser.idle();
  const actions = Object.entries(actionsOn(stage, /^.*?\/v\/\w+/.exec(url)[0]));
  stage.beside = {};
  return async () => {
    const longest = {};
    for (const [name, act] of actions) longest[name] = await browser.longestTask(() => act(browser));
    for (const [name, time] of Object.entries(longest))
      stage.beside[name] = Math.max(time, stage.beside[name] ?? 0);
    return Math.max(...Object.values(longest));
  };
}

export const APP = atBothSizes("longest-task", within(50, "ms", longestTask, { runs: 3 }));
