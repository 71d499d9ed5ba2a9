/** Lays diagrams out away from the page: a worker has no document to restyle, and a slow layout holds nothing up. */
import { expose } from "comlink";
import mermaid from "mermaid";

async function draw(source: string, dark: boolean): Promise<{ svg: string; width: number }> {
  const config = { securityLevel: "strict", theme: dark ? "dark" : "neutral" } as const;
  const { svg, width } = await mermaid.render("diagram", source, { config });
  return { svg, width };
}

export type Draw = typeof draw;

expose(draw);
