import type { Command } from "commander";
import { type CommandSpec, withExamples } from "../command.ts";
import { type Line, styled } from "../output.ts";
import { spell } from "../remotes/address.ts";
import {
  addRemote,
  changeRemote,
  findRemote,
  listRemotes,
  type Remote,
  removeRemote,
} from "../remotes/remotes.ts";
import { isTrusted, trust } from "../remotes/trust.ts";
import { findHome, type Home } from "../replica/home.ts";

interface Options {
  readonly exec?: string;
  readonly default?: true;
}

const describe = (home: Home, { name, address, isDefault }: Remote) => ({
  name,
  url: spell(address),
  exec: address.kind === "ssh" ? address.exec : undefined,
  default: isDefault,
  trusted: isTrusted(home, address),
});

const lineOf = ({ name, url, default: isDefault, trusted }: ReturnType<typeof describe>): Line => [
  styled("bold", name),
  `  ${url}`,
  styled("dim", isDefault ? "  default" : ""),
  styled("yellow", trusted ? "" : "  not trusted"),
];

const withOptions = (command: Command) =>
  command
    .option("--exec <path>", "where okfhub is on an SSH remote, if not on its PATH")
    .option("--default", "make it the remote that `okfhub sync` uses");

export default {
  examples: ["okfhub remote add origin ssh://me@example.org/srv/okfhub/notes", "okfhub remote list"],
  define(command, context) {
    const { out, dir: base } = context;
    const show = (change: (home: Home) => Remote) => {
      const home = findHome(base);
      const remote = describe(home, change(home));
      out.result(remote, [lineOf(remote)]);
    };
    const subcommand = (name: string, purpose: string, example: string, isDefault = false) =>
      withExamples(
        command.command(name, { isDefault }).description(purpose),
        `okfhub remote ${name} ${example}`,
      );

    subcommand("list", "List the remotes", "--json", true).action(() => {
      const home = findHome(base);
      const remotes = listRemotes(home).map((remote) => describe(home, remote));
      out.result({ remotes }, remotes.length > 0 ? remotes.map(lineOf) : ["There are no remotes."]);
    });

    withOptions(subcommand("add", "Add a remote, and trust it", "backup /mnt/disk/notes"))
      .usage("[options] [name] <url>")
      .argument("<name>", "what to call it (default: origin)")
      .argument("[url]", "ssh://host/path, host:path, a folder, or a hub's link")
      .action((first: string, second: string | undefined, options: Options) => {
        const [name, url] = second === undefined ? [undefined, first] : [first, second];
        show((home) => addRemote(home, { ...options, name, url, base }));
      });

    withOptions(subcommand("set-url", "Change a remote's address, and trust it", "origin example.org:notes"))
      .argument("<name>")
      .argument("<url>")
      .action((name: string, url: string, options: Options) =>
        show((home) => changeRemote(home, { ...options, name, url, base })),
      );

    subcommand("trust", "Let this folder contact a remote that came with it", "origin")
      .argument("<name>")
      .action((name: string) =>
        show((home) => {
          const remote = findRemote(home, name);
          trust(home, remote.address);
          return remote;
        }),
      );

    subcommand("rm", "Forget a remote", "backup")
      .argument("<name>")
      .action((name: string) => {
        removeRemote(findHome(base), name);
        out.result({ removed: name }, [`Removed the remote ${name}.`]);
      });
  },
} satisfies CommandSpec;
