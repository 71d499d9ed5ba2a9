/**
 * Mermaid lays a diagram out in a live document, where a diagram's own styles and images would reach the app and the
 * network. So it runs in a frame that may load nothing but our script, and the result is shown as an image.
 */
import { messageOf } from "../../core/errors.ts";
import type { DiagramWindow } from "./diagram-frame.ts";
import script from "./diagram-frame.ts?worker&url";

let frame: Promise<DiagramWindow> | undefined;

function openFrame(): Promise<DiagramWindow> {
  const element = Object.assign(document.createElement("iframe"), { inert: true, title: "Diagram layout" });
  element.style.cssText = "position: fixed; top: 0; left: 0; width: 800px; height: 600px; visibility: hidden";
  element.srcdoc = `<!doctype html>
    <meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src ${location.origin}; style-src 'unsafe-inline'">
    <script type="module" src="${script}"></script>`;
  document.body.append(element);
  return new Promise((resolve) => (element.onload = () => resolve(element.contentWindow as DiagramWindow)));
}

export async function drawDiagram(block: HTMLElement): Promise<void> {
  const source = block.textContent;
  const [red = 0] = getComputedStyle(document.body).backgroundColor.match(/\d+/) ?? [];
  try {
    const { svg, width } = await (await (frame ??= openFrame())).draw(source, Number(red) < 128);
    const figure = Object.assign(document.createElement("div"), { className: "diagram" });
    const src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
    figure.append(Object.assign(new Image(width), { src, alt: `Diagram: ${source}` }));
    block.replaceWith(figure);
  } catch (error) {
    const textContent = `This diagram cannot be drawn. ${messageOf(error)}`;
    block.after(Object.assign(document.createElement("p"), { className: "notice warn small", textContent }));
  }
}
