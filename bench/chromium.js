/** Chromium over a bare DevTools pipe. Playwright would copy every WebSocket frame to its driver. */
import { execFileSync, spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "@playwright/test";
import { findChromium, QUIET_CHROMIUM } from "../scripts/programs.js";

const FLAGS = [
  "--headless",
  "--no-sandbox",
  "--remote-debugging-pipe",
  "--password-store=basic",
  ...QUIET_CHROMIUM,
];
const PATIENCE = 600_000;

/** Notes when an article first has some text, by the page's own clock, which starts with the navigation. */
const WATCH = (text) => {
  globalThis.shown = new Promise((resolve) => {
    const observer = new MutationObserver(() => {
      if (!document.querySelector("article")?.textContent.includes(text)) return;
      observer.disconnect();
      resolve(performance.now());
    });
    observer.observe(document, { childList: true, subtree: true, characterData: true });
  });
};

/** One browser process with one tab. */
export class Browser {
  #child;
  #session;
  #messages = new EventEmitter();
  #count = 0;

  static async launch(profile) {
    const browser = new Browser(profile);
    const { targetId } = await browser.#send("Target.createTarget", { url: "about:blank" });
    browser.#session = (await browser.#send("Target.attachToTarget", { targetId, flatten: true })).sessionId;
    await browser.#tell("Page.enable");
    await browser.idle();
    return browser;
  }

  constructor(profile) {
    const args = [...FLAGS, "--no-startup-window", `--user-data-dir=${profile}`];
    this.#child = spawn(findChromium() ?? chromium.executablePath(), args, {
      stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"],
    });
    this.#messages.on("error", () => undefined);
    this.#child.on("exit", () => this.#messages.emit("error", new Error("Chromium has quit.")));
    let partial = "";
    this.#child.stdio[4].setEncoding("utf8").on("data", (text) => {
      const texts = (partial + text).split("\0");
      partial = texts.pop();
      for (const message of texts.map((each) => JSON.parse(each)))
        this.#messages.emit(message.id ?? message.method, message);
    });
  }

  async goto(url) {
    const [, { errorText }] = await Promise.all([
      this.#next("Page.domContentEventFired"),
      this.#tell("Page.navigate", { url }),
    ]);
    if (errorText) throw new Error(`${url} did not load: ${errorText}`);
  }

  /** Milliseconds from the navigation until an article shows `text`. */
  async timeUntilShown(url, text) {
    await this.#tell("Page.addScriptToEvaluateOnNewDocument", {
      source: `(${WATCH})(${JSON.stringify(text)})`,
    });
    await this.goto(url);
    return this.evaluate(() => globalThis.shown);
  }

  async evaluate(work, ...args) {
    const expression = `(${work})(...${JSON.stringify(args)})`;
    const { result, exceptionDetails } = await this.#tell("Runtime.evaluate", {
      expression,
      awaitPromise: true,
      returnByValue: true,
    });
    if (exceptionDetails)
      throw new Error(`In the browser: ${result.description ?? JSON.stringify(result.value)}`);
    return result.value;
  }

  /** Calls a method of the page's driver: see `pages/`. */
  call(method, ...args) {
    return this.evaluate((name, ...rest) => globalThis.driver[name](...rest), method, ...args);
  }

  /** Picks a folder in the page's file input, as a user does. */
  async pick(folder) {
    const { result } = await this.#tell("Runtime.evaluate", {
      expression: "document.querySelector('input')",
    });
    await this.#tell("DOM.setFileInputFiles", { objectId: result.objectId, files: [folder] });
    while (!(await this.evaluate(() => document.querySelector("input").files.length))) await sleep(50);
  }

  /** Types into whatever has the focus, at a typist's pace. */
  async type(text) {
    for (const key of text) {
      await this.#tell("Input.dispatchKeyEvent", { type: "keyDown", key, text: key });
      await sleep(120);
    }
  }

  /** The most processor time, in milliseconds, that one task of a page's main thread took during `work`. */
  async longestTask(work) {
    const events = [];
    const collect = ({ params }) => events.push(...params.value);
    this.#messages.on("Tracing.dataCollected", collect);
    await this.#tell("Tracing.start", { categories: "-*,disabled-by-default-devtools.timeline" });
    await work();
    await Promise.all([this.#next("Tracing.tracingComplete"), this.#tell("Tracing.end")]);
    this.#messages.off("Tracing.dataCollected", collect);
    const threadOf = ({ pid, tid }) => `${pid} ${tid}`;
    const main = new Set(events.filter(({ args }) => args?.name === "CrRendererMain").map(threadOf));
    const tasks = events.filter((event) => event.name === "RunTask" && main.has(threadOf(event)));
    return tasks.reduce((longest, { tdur = 0 }) => Math.max(longest, tdur / 1000), 0);
  }

  /** Waits until all of the browser's processes together use less than a tenth of a core. */
  async idle() {
    const spent = async () => (await this.#processes()).reduce((sum, { cpuTime }) => sum + cpuTime, 0);
    for (
      let [before, now] = [-Infinity, await spent()];
      now - before > 0.03;
      [before, now] = [now, await spent()]
    ) {
      await sleep(300);
    }
  }

  /** The resident megabytes of the process that holds the page and its workers, once it is at rest. */
  async memory() {
    await sleep(2000);
    await this.idle();
    await this.#tell("HeapProfiler.collectGarbage");
    await this.idle();
    const kilobytes = execFileSync("ps", ["-o", "rss=", "-p", String(await this.#renderer())]);
    return Number(kilobytes) / 1024;
  }

  /** The protocol does not say which renderer is the page's, but it is the one that works when the page spins. */
  async #renderer() {
    const before = new Map((await this.#processes()).map(({ id, cpuTime }) => [id, cpuTime]));
    await this.evaluate(() => {
      for (const end = Date.now() + 300; Date.now() < end;);
    });
    const gain = ({ id, cpuTime }) => cpuTime - (before.get(id) ?? cpuTime);
    const renderers = (await this.#processes()).filter(({ type }) => type === "renderer");
    return renderers.sort((left, right) => gain(right) - gain(left))[0].id;
  }

  async close() {
    if (this.#child.exitCode !== null || this.#child.signalCode !== null) return;
    await Promise.all([once(this.#child, "exit"), this.#send("Browser.close").catch(() => undefined)]);
  }

  async #processes() {
    return (await this.#send("SystemInfo.getProcessInfo")).processInfo;
  }

  #tell(method, params) {
    return this.#send(method, params, this.#session);
  }

  async #send(method, params, sessionId) {
    const id = ++this.#count;
    this.#child.stdio[3].write(`${JSON.stringify({ id, method, params, sessionId })}\0`);
    const { result, error } = await this.#next(id);
    if (error) throw new Error(`${method}: ${error.message}`);
    return result;
  }

  async #next(event) {
    return (await once(this.#messages, event, { signal: AbortSignal.timeout(PATIENCE) }))[0];
  }
}
