import { chmodSync, existsSync, readFileSync, symlinkSync } from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import { collect } from "../../core/log/blobs.ts";
import { temporaryDir, writeFiles } from "../testing/sandbox.ts";
import { parseAddress, spell } from "./address.ts";
import { connectSsh } from "./ssh.ts";
import { withFakeSsh } from "./testing/places.ts";

const VAULT = "a".repeat(64);

test.for([
  ["ssh://me@example.org:2222/srv/notes", "ssh://me@example.org:2222/srv/notes"],
  ["ssh://example.org/~/my notes", "ssh://example.org/~/my notes"],
  ["ssh://[::1]:22/srv", "ssh://[::1]:22/srv"],
  ["me@example.org:notes", "ssh://me@example.org/~/notes"],
  ["example.org:/srv/it's", "ssh://example.org/srv/it's"],
  ["[fe80::1%eth0]:~/notes", "ssh://[fe80::1%eth0]/~/notes"],
  ["file:///no/such/my%20notes", "file:///no/such/my%20notes"],
  ["../50% #1/é", "file:///no/50%25%20%231/%C3%A9"],
  ["./a:b", "file:///no/such/a:b"],
  ["https://Wiki.example.org/", "https://wiki.example.org"],
  [
    `https://wiki.example.org/v/${VAULT}/a/page#invite=${"s".repeat(22)}`,
    `https://wiki.example.org/v/${VAULT}`,
  ],
  [`http://localhost:8080/#host=${"s".repeat(22)}`, "http://localhost:8080"],
])("%s is spelled %s, which reads back the same", ([url, spelled]) => {
  expect(spell(parseAddress(url, "/no/such"))).toBe(spelled);
  expect(spell(parseAddress(spelled, "/"))).toBe(spelled);
});

test.for([
  ...["", "ftp://example.org/x", "ssh://example.org", "ssh://example.org:0/x", "ssh://example.org:65536/x"],
  ...[
    "ssh://me:secret@example.org/x",
    "https://me:secret@example.org",
    "file://host/x",
    "file:///a%2Fb",
    "file:///100%",
  ],
  ...[
    "-oProxyCommand=x:notes",
    "ssh://-l@example.org/x",
    ".example.org:x",
    "example.org:~root/x",
    "example.org:é",
    "a\nb",
  ],
])("%j is refused, without repeating a password", (url) => {
  expect(() => parseAddress(url, "/")).toThrow(
    expect.objectContaining({ code: "usage", message: expect.not.stringContaining("secret") }),
  );
});

test("a folder is spelled by where its links lead", () => {
  const dir = temporaryDir();
  writeFiles(dir, { "real/x": "" });
  symlinkSync("real", `${dir}/link`);
  expect(spell(parseAddress("link", dir))).toBe(`file://${dir}/real`);
});

test("P24 no shell character in any part of an address runs anything, or changes the command's words", async () => {
  const box = withFakeSsh();
  box.write({
    "bin/okfhub": `#!/bin/sh\nprintf '%s\\n' "$@"\n`,
    "bin/mark": `#!/bin/sh\n: > "$HOME/marked"\n`,
  });
  chmodSync(box.path("bin/mark"), 0o755);
  for (const name of ["HOME", "PATH", "OKFHUB_SSH"]) vi.stubEnv(name, box.env[name]);
  onTestFinished(() => void vi.unstubAllEnvs());
  const words = async (address) => {
    const stream = await connectSsh(address, {});
    return Buffer.from(await collect(stream.incoming).catch(() => [])).toString();
  };
  const plain = { user: "me", host: "host", port: "22", path: "/srv/x", exec: "okfhub" };
  const counts = { refused: 0, run: 0 };
  for (const character of ";&|\\$()<>`\"' \t\n\r*?[]{}!#~%^=,") {
    for (const [part, text] of Object.entries(plain)) {
      for (const changed of [
        `${character}mark ${text}`,
        `${text}${character}mark`,
        `${text}'${character}(mark)${character}mark${character}'`,
      ]) {
        const { user, host, port, path, exec } = { ...plain, [part]: changed };
        let address;
        try {
          address = parseAddress(`ssh://${user}@${host}:${port}${path}`, "/", exec);
        } catch (error) {
          expect(error.code).toBe("usage");
          await expect(
            connectSsh({ kind: "ssh", user, host, port: /^\d+$/.test(port) ? 22 : NaN, path, exec }, {}),
          ).rejects.toMatchObject({ code: "usage" });
          counts.refused++;
          continue;
        }
        expect(await words(address)).toBe(part === "exec" ? "" : `serve\n--stdio\n${path}\n`);
        counts.run++;
      }
    }
  }
  expect(Math.min(counts.refused, counts.run)).toBeGreaterThan(40);
  expect(box.sshRuns()[0]).toBe("-p|22|-l|me|-o|BatchMode=yes|--|host|okfhub serve --stdio '/srv/x;mark'");
  expect(existsSync(box.path("marked"))).toBe(false);

  // The control: this ssh does run what is not quoted.
  vi.stubEnv("OKFHUB_SSH", `sh -c 'ssh "okfhub x;mark"'`);
  await words(parseAddress("host:x", "/"));
  expect(readFileSync(box.path("marked"), "utf8")).toBe("");
});

test("P24 an unsafe address is refused before ssh starts, however it comes", async () => {
  const box = withFakeSsh();
  await box.json("init", ".");
  await box.json("remote", "add", "host:notes");
  const refusals = await Promise.all([
    box.run("remote", "add", "other", "host;id:notes"),
    box.run("remote", "set-url", "origin", "host:notes", "--exec", "okfhub;id"),
    box.run("sync", "ssh://$(id)@host/notes"),
  ]);
  expect(refusals.map(({ code }) => code)).toEqual([2, 2, 2]);
  box.write({
    ".okfhub/remotes.json": JSON.stringify([
      { name: "origin", url: "host:x", exec: "id;okfhub", default: true },
    ]),
  });
  for (const { stdout } of await Promise.all(
    [["sync", "--yes"], ["watch"], ["remote", "list"]].map((args) => box.run("--json", ...args)),
  )) {
    expect(JSON.parse(stdout).error).toMatchObject({
      code: "corrupt",
      message: expect.stringContaining("Nothing was run"),
    });
  }
  await box.json("remote", "rm", "origin");
  expect([await box.json("remote"), box.sshRuns()]).toEqual([{ remotes: [] }, []]);
});
