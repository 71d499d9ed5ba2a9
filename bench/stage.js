/** The folders, servers and browsers that rows ask for. Whatever a scope starts ends with it. */
import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";
import { Browser } from "./chromium.js";
import { sampleOf, writeCorpus } from "./corpus.js";
import { startLink } from "./link.js";
import { buildSite, CLI, cliBeside } from "./sites.js";

const sites = new Map();

export const OURS = "okfhub";

export class Stage {
  #cleanUps = [];
  #config;
  /** For the environment of the programs that it starts. */
  variables = {};

  /** `files`: the corpus. */
  constructor(files, sample = sampleOf(files)) {
    this.files = files;
    this.sample = sample;
  }

  /** Runs `body` on a stage of its own. */
  async scope(body, files = this.files) {
    const stage = new Stage(files, this.sample);
    try {
      return await body(stage);
    } finally {
      for (const cleanUp of stage.#cleanUps) await cleanUp();
    }
  }

  defer(cleanUp) {
    this.#cleanUps.unshift(cleanUp);
  }

  folder() {
    const dir = mkdtempSync(join(tmpdir(), "okfhub-bench-"));
    this.defer(() => rmSync(dir, { recursive: true, force: true, maxRetries: 5 }));
    return dir;
  }

  /** A fresh copy of the corpus. */
  corpus() {
    return writeCorpus(this.folder(), this.files);
  }

  get env() {
    return { ...process.env, ...this.variables, OKFHUB_CONFIG_DIR: (this.#config ??= this.folder()) };
  }

  async run(program, args, env = {}) {
    return (await promisify(execFile)(program, args, { env: { ...this.env, ...env }, maxBuffer: Infinity }))
      .stdout;
  }

  async okfhub(...args) {
    return JSON.parse(await this.run(process.execPath, [CLI, "--json", ...args]));
  }

  /** Starts a Node program, and waits until it says that it is running. */
  async start(...args) {
    const child = spawn(process.execPath, args, { env: this.env, stdio: ["ignore", "pipe", "pipe"] });
    let errors = "";
    child.stderr.on("data", (text) => (errors += text));
    const ended = once(child, "exit");
    this.defer(() => (child.kill("SIGINT"), ended));
    for await (const line of createInterface(child.stdout)) {
      if (!["ready", "started"].includes(JSON.parse(line).event)) continue;
      setImmediate(() => child.stdout.resume());
      return { ...JSON.parse(line), child };
    }
    throw new Error(`${args.join(" ")} ended early:\n${errors}`);
  }

  /** `okfhub up` on a folder, which is empty unless `filled`. */
  async hub(cli = CLI, filled = true) {
    const dir = filled ? this.corpus() : this.folder();
    const { url } = await this.start(cli, "--json", "up", dir, "--port", "0");
    const invite = async () => (await this.okfhub("-C", dir, "invite", "--role", "writer")).invite;
    return {
      dir,
      origin: new URL(url).origin,

      invite,
      pages: (await this.okfhub("-C", dir, "status")).pages,
    };
  }

  /** One side's server, with its driver's page. With `link`, a proxy of that shape is in front of it. */
  async server(side, { filled = true, link: shape } = {}) {
    if (!sites.has(side)) sites.set(side, await buildSite(side));
    const site = sites.get(side);
    const server = await (side === OURS
      ? this.hub(cliBeside(site), filled)
      : this.#peer(side, site, filled, shape));
    if (!shape) return server;
    const link = await startLink(server.origin, shape);
    this.defer(link.close);
    const invite = async () => link.reroute(await server.invite());
    return { ...server, origin: link.origin, link, invite };
  }

  async browser(profile = this.folder()) {
    const browser = await Browser.launch(profile);
    this.defer(() => browser.close());
    return Object.assign(browser, { profile });
  }

  /** A browser at a server's page, with its driver ready. */
  async visit({ origin }, profile) {
    const browser = await this.browser(profile);
    await browser.goto(origin);
    await browser.call("prepare");
    return browser;
  }

  /** A new browser that has cloned from a server, and how long that took. */
  async clone(server) {
    const [invite, browser] = [await server.invite(), await this.visit(server)];
    await browser.idle();
    const time = await browser.call("clone", invite);
    assert.equal(await browser.call("count"), server.pages, "The clone is incomplete.");
    return { browser, time };
  }

  /** A new browser that has imported a folder, and how long that took. */
  async import(server, folder) {
    const browser = await this.visit(server);
    await browser.pick(folder);
    await browser.idle();
    const time = await browser.call("import");
    assert.equal(await browser.call("count"), this.files.length, "The import is incomplete.");
    return { browser, time };
  }

  async #peer(peer, site, filled, compress) {
    const settings = {
      peer,
      site,
      data: this.folder(),
      corpus: filled && this.corpus(),
      compress: Boolean(compress),
    };
    const { url } = await this.start(join(import.meta.dirname, "peer-server.js"), JSON.stringify(settings));
    return { origin: url, invite: async () => "", pages: this.files.length };
  }
}
