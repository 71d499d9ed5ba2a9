import { type Remote, wrap } from "comlink";
import { messageOf } from "../../core/errors.ts";
import { isDark } from "../shell/preferences.ts";
import type { Draw } from "./diagram-worker.ts";

let draw: Remote<Draw> | undefined;

/** Puts a diagram in the place of its source. As an image, whatever it holds can neither run nor fetch. */
export async function drawDiagram(block: HTMLElement): Promise<void> {
  const source = block.textContent;
  draw ??= wrap<Draw>(new Worker(new URL("./diagram-worker.ts", import.meta.url), { type: "module" }));
  try {
    const { svg, width } = await draw(source, isDark());
    const figure = Object.assign(document.createElement("div"), { className: "diagram" });
    const src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
    figure.append(Object.assign(new Image(width), { src, alt: `Diagram: ${source}` }));
    block.replaceWith(figure);
  } catch (error) {
    const textContent = `This diagram cannot be drawn. ${messageOf(error)}`;
    block.after(Object.assign(document.createElement("p"), { className: "notice warn small", textContent }));
  }
}
