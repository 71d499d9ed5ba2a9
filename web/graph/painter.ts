/** The worker that lays a graph out and draws it, so that neither ever holds up the page. */
import { expose, proxy } from "comlink";
import { draw, type Look } from "./draw.ts";
import { type GraphData, type Node, Scene } from "./scene.ts";

/** The layout waits while the user moves the view, which a step of a large graph would make stutter. */
const PAUSE_MS = 200;
const FRAME_MS = 12;

function open(canvas: OffscreenCanvas, data: GraphData, centred: boolean, initial: Look) {
  const context = canvas.getContext("2d");
  const scene = new Scene(data);
  let look = initial;
  let pointed: Node | undefined;
  let movedAt: number | undefined;
  let requested = false;

  function frame() {
    requested = false;
    const start = performance.now();
    const paused = movedAt !== undefined && start - movedAt < PAUSE_MS;
    while (!paused && !scene.settled && performance.now() - start < FRAME_MS) scene.step();
    if (movedAt === undefined) scene.fit(look.width, look.height);
    const [width, height] = [Math.round(look.width * look.density), Math.round(look.height * look.density)];
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    if (context) draw(context, scene, look, pointed ?? (centred ? scene.nodes[0] : undefined));
    if (!scene.settled) redraw();
  }

  function redraw() {
    if (!requested) requestAnimationFrame(frame);
    requested = true;
  }

  redraw();
  return {
    restyle(next: Look) {
      look = next;
      redraw();
    },
    /** Without a motion, frames the whole graph again. */
    move(motion?: Parameters<Scene["move"]>[0]) {
      movedAt = motion && performance.now();
      if (motion) scene.move(motion);
      redraw();
    },
    /** Highlights the node at a point from the middle of the view, and returns its place. */
    point(x: number, y: number): number | undefined {
      const node = scene.nodeAt(x, y);
      if (node !== pointed) redraw();
      pointed = node;
      return node?.place;
    },
  };
}

const painter = { open: (...args: Parameters<typeof open>) => proxy(open(...args)) };

export type Painter = typeof painter;

expose(painter);
