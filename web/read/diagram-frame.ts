/** The script of the frame that `diagram.ts` opens. */
import mermaid from "mermaid";

export type DiagramWindow = Window & { draw: typeof draw };

const FONT = { family: "Helvetica, Arial, sans-serif", size: 16 };
let drawn = 0;

async function draw(source: string, dark: boolean): Promise<{ svg: string; width: number }> {
  // The app's policy blocks Mermaid's style sheet here, so text is measured in the font that it inherits.
  document.body.style.font = `${FONT.size}px ${FONT.family}`;
  mermaid.initialize({
    startOnLoad: false,
    securityLevel: "strict",
    suppressErrorRendering: true,
    htmlLabels: false,
    theme: dark ? "dark" : "neutral",
    fontFamily: FONT.family,
  });
  const { svg } = await mermaid.render(`diagram-${drawn++}`, source);
  // Mermaid returns HTML, and an image must be XML.
  const element = new DOMParser().parseFromString(svg, "text/html").querySelector("svg");
  if (!element) throw new Error("It is empty.");
  return { svg: new XMLSerializer().serializeToString(element), width: element.viewBox.baseVal.width };
}

Object.assign(window, { draw });
