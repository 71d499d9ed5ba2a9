import { history, recent, status } from "./changes.ts";
import { links, list, search, wanted } from "./finding.ts";
import { read } from "./reading.ts";
import { resolve } from "./resolving.ts";
import type { Tool } from "./tool.ts";
import { create, deleteTool, edit, move, setFieldsTool, undelete, verify } from "./writing.ts";

export const TOOLS: Readonly<Record<string, Tool>> = {
  ...{ search, read, list, links, wanted, recent, history, status },
  ...{ create, edit, set_fields: setFieldsTool, move, delete: deleteTool, undelete, verify, resolve },
};
