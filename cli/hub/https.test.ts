import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { get } from "node:https";
import { expect, onTestFinished, test } from "vitest";
import { findProgram } from "../../scripts/programs.js";
import { sandbox, temporaryDir, writeFiles } from "../testing/sandbox.ts";
import { eventually, freePort, runningHub } from "./testing/hub.ts";

const [openssl, nginx] = [findProgram("openssl"), findProgram("nginx")];

function certificate() {
  const dir = temporaryDir();
  const [cert, key] = [`${dir}/fullchain.pem`, `${dir}/privkey.pem`];
  const request = "req -x509 -newkey ed25519 -nodes -subj /CN=localhost -addext subjectAltName=DNS:localhost";
  execFileSync(openssl, [...request.split(" "), "-out", cert, "-keyout", key], { stdio: "ignore" });
  async function statusOf(url: string) {
    const [response] = await once(get(url, { ca: readFileSync(cert), agent: false }), "response");
    return response.resume().statusCode;
  }
  return { dir, cert, key, statusOf };
}

async function expectToSync(hub, cert: string) {
  const laptop = sandbox({ NODE_EXTRA_CA_CERTS: cert });
  laptop.write({ "b.md": "B.\n" });
  await laptop.json("join", await hub.invite(), ".");
  expect(laptop.read("a.md")).toBe("A.\n".repeat(2000));
  await eventually(() => hub.files()["b.md"]).toBe("B.\n");
}

test.skipIf(!openssl)("a hub serves HTTPS from a certificate, which devices verify", async () => {
  const { cert, key, statusOf } = certificate();
  const hub = await runningHub({ "a.md": "A.\n".repeat(2000) }, "--tls-cert", cert, "--tls-key", key);
  expect(await statusOf(`${hub.ready.url}/healthz`)).toBe(200);
  await expectToSync(hub, cert);
  expect((await sandbox().run("join", hub.ready.invite, "copy")).stderr).toContain("certificate");
  const swapped = await hub.cli.run("up", "wiki", "--port", "0", "--tls-cert", key, "--tls-key", cert);
  expect(swapped.stderr).toContain("Cannot use that certificate");
});

test.skipIf(!openssl || !nginx)("a hub works behind nginx, with the configuration that we ship", async () => {
  const { dir, cert, statusOf } = certificate();
  const port = await freePort();
  const url = `https://localhost:${port}`;
  const hub = await runningHub({ "a.md": "A.\n".repeat(2000) }, "--public-url", url);
  const site = readFileSync(new URL("../../deploy/nginx.conf", import.meta.url), "utf8")
    .replace("listen 443", `listen 127.0.0.1:${port}`)
    .replaceAll("/etc/letsencrypt/live/wiki.example.org", dir)
    .replace(":4680", `:${hub.ready.port}`);
  const temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map(
    (kind) => `${kind}_temp_path ${dir};`,
  );
  const main = `daemon off; master_process off; pid ${dir}/pid; events {}`;
  writeFiles(dir, { "nginx.conf": `${main} http { access_log off; ${temporary.join(" ")}\n${site} }` });
  const proxy = spawn(nginx, ["-e", "stderr", "-c", `${dir}/nginx.conf`], { stdio: "inherit" });
  onTestFinished(() => void proxy.kill());

  await eventually(() => statusOf(`${url}/healthz`)).toBe(200);
  expect(hub.ready.invite).toMatch(`${url}/v/`);
  // Through a proxy, every stranger comes from this machine.
  expect(await statusOf(`${url}/metrics`)).toBe(401);
  await expectToSync(hub, cert);
});
