import type { ToolAnnotations } from "@modelcontextprotocol/server";
import * as z from "zod";
import type { Desk } from "./desk.ts";

export interface Tool {
  readonly description: string;
  readonly input: z.ZodObject;
  readonly annotations: ToolAnnotations;
  /** `args` have passed `input`. Answers in plain text, and throws `OkfError`. */
  readonly run: (desk: Desk, args: unknown) => Promise<string>;
}

/** A misspelt argument is refused, rather than ignored. Nothing is destructive: history and the trash keep it all. */
export function tool<Shape extends z.ZodRawShape>(
  effect: "reads" | "writes",
  description: string,
  shape: Shape,
  run: (desk: Desk, args: z.infer<z.ZodObject<Shape>>) => Promise<string>,
): Tool {
  const annotations = { readOnlyHint: effect === "reads", destructiveHint: false, openWorldHint: false };
  return { description, input: z.strictObject(shape), annotations, run: run as Tool["run"] };
}

export const page = z.string().min(1).max(2000).describe("A page's path, or its unique name, title or alias");
export const rev = z.string().max(2000).describe("The rev that read, or your last change to this page, gave");
export const note = z.string().max(500).optional().describe("Why, for the page's history");

export const paging = (usual: number) => ({
  offset: z.int().min(0).max(1_000_000).default(0),
  limit: z.int().min(1).max(100).default(usual),
});
