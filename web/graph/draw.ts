import type { Node, Scene } from "./scene.ts";

export interface Look {
  /** In CSS pixels, of which there are `density` to one of the canvas's. */
  readonly width: number;
  readonly height: number;
  readonly density: number;
  readonly font: string;
  readonly colours: Readonly<Record<"page" | "text" | "muted" | "accent", string>>;
}

type Context = OffscreenCanvasRenderingContext2D;
type Placing = (node: Node) => { x: number; y: number; radius: number; visible: boolean };

/** More lines than this are a grey wash, and slow to draw; an even sample looks the same. */
const MOST_LINES = 6000;
const MOST_LABELS = 45;
const LONGEST_LABEL = 32;

function drawLinks(context: Context, place: Placing, links: Scene["links"]): void {
  const stride = Math.ceil(links.length / MOST_LINES);
  // Browsers stroke many short paths far faster than one long one.
  for (const { source, target } of links.filter((_, at) => at % stride === 0)) {
    const [from, to] = [place(source), place(target)];
    context.beginPath();
    context.moveTo(from.x, from.y);
    context.lineTo(to.x, to.y);
    context.stroke();
  }
}

function drawNodes(context: Context, place: Placing, nodes: Iterable<Node>): void {
  for (const node of nodes) {
    const { x, y, radius } = place(node);
    context.beginPath();
    context.arc(x, y, radius, 0, 2 * Math.PI);
    context.fill();
  }
}

/** In order, leaving out each label that would cover an earlier one. */
function drawLabels(context: Context, place: Placing, nodes: readonly Node[], width: number): void {
  const taken: { x: number; y: number; half: number }[] = [];
  for (const node of nodes.slice(0, 10 * MOST_LABELS)) {
    const text = node.title.length > LONGEST_LABEL ? `${node.title.slice(0, LONGEST_LABEL)}…` : node.title;
    const { x, y: middle, radius } = place(node);
    const [y, half] = [middle + radius + 13, context.measureText(text).width / 2 + 8];
    if (x < half || x > width - half) continue;
    if (taken.some((other) => Math.abs(other.y - y) < 22 && Math.abs(other.x - x) < other.half + half))
      continue;
    context.strokeText(text, x, y);
    context.fillText(text, x, y);
    if (taken.push({ x, y, half }) === MOST_LABELS) return;
  }
}

/** `focus` and its links stand out. */
export function draw(context: Context, { nodes, links, camera }: Scene, look: Look, focus?: Node): void {
  const { width, height, density, colours } = look;
  const zoom = Math.min(1.3, Math.sqrt(camera.scale));
  const place: Placing = (node) => {
    const [x, y] = [
      width / 2 + camera.x + node.x * camera.scale,
      height / 2 + camera.y + node.y * camera.scale,
    ];
    return { x, y, radius: node.radius * zoom, visible: x > 0 && x < width && y > 0 && y < height };
  };
  const visible = new Set(nodes.filter((node) => place(node).visible));
  const inView = links.filter(({ source, target }) => visible.has(source) || visible.has(target));
  const near = links.filter(({ source, target }) => source === focus || target === focus);
  const neighbours = new Set([
    ...(focus ? [focus] : []),
    ...near.flatMap(({ source, target }) => [source, target]),
  ]);
  const pen = (colour: string, globalAlpha: number) =>
    Object.assign(context, { strokeStyle: colour, fillStyle: colour, globalAlpha });

  context.reset();
  context.scale(density, density);
  context.lineWidth = 1 / density;
  drawLinks(pen(colours.muted, inView.length > 1000 ? 0.09 : 0.25), place, inView);
  drawLinks(pen(colours.accent, near.length > 30 ? 0.25 : 0.6), place, near);
  drawNodes(pen(colours.accent, focus ? 0.3 : 0.5), place, visible);
  drawNodes(pen(colours.accent, 1), place, neighbours);
  Object.assign(pen(colours.text, 1), {
    strokeStyle: colours.page,
    lineWidth: 4,
    lineJoin: "round",
    textAlign: "center",
  });
  context.font = `12px ${look.font}`;
  drawLabels(context, place, [...new Set([...neighbours, ...visible])], width);
}
