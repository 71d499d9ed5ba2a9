/** A graph's layout and the camera that looks at it. It knows nothing of canvases or threads. */
import {
  forceLink,
  forceManyBody,
  forceSimulation,
  forceX,
  forceY,
  type SimulationNodeDatum,
} from "d3-force";

export interface GraphData {
  /** The most important first. */
  readonly nodes: readonly { readonly title: string; readonly links: number }[];
  /** Pairs of places in `nodes`. */
  readonly edges: Uint32Array;
}

export interface Node extends SimulationNodeDatum {
  readonly place: number;
  readonly title: string;
  readonly radius: number;
  x: number;
  y: number;
}

const [MIN_SCALE, MAX_SCALE] = [0.02, 6];
/** How near a pointer must be to a node, in pixels. */
const REACH = 14;

export class Scene {
  readonly nodes: Node[];
  readonly links: { source: Node; target: Node }[] = [];
  /** A point of the layout is drawn at `point * scale + offset` from the middle of the view. */
  camera = { x: 0, y: 0, scale: 1 };
  readonly #simulation;

  constructor({ nodes, edges }: GraphData) {
    // Given no position, the simulation chooses one.
    this.nodes = nodes.map(({ title, links }, place) => ({
      place,
      title,
      radius: 3 + Math.min(12, Math.sqrt(links) / 2),
      x: NaN,
      y: NaN,
    }));
    for (let at = 0; at < edges.length; at += 2) {
      const [source, target] = [this.nodes[edges[at] ?? -1], this.nodes[edges[at + 1] ?? -1]];
      if (source && target) this.links.push({ source, target });
    }
    const large = nodes.length > 500;
    this.#simulation = forceSimulation(this.nodes)
      .stop()
      .alphaDecay(large ? 0.06 : 0.03)
      .force("links", forceLink(this.links).distance(large ? 40 : 110))
      .force(
        "charge",
        forceManyBody()
          .strength(large ? -90 : -420)
          .theta(large ? 1.5 : 0.9),
      )
      .force("x", forceX().strength(0.05))
      .force("y", forceY().strength(0.07));
  }

  get settled(): boolean {
    return this.#simulation.alpha() < 0.01;
  }

  step(): void {
    this.#simulation.tick();
  }

  /** Frames the graph, leaving out the few strays of a large one. */
  fit(width: number, height: number): void {
    const span = (axis: "x" | "y") => {
      const sorted = Float64Array.from(this.nodes, (node) => node[axis]).sort();
      const strays = Math.floor(sorted.length / 100);
      const [low = 0, high = 0] = [sorted[strays], sorted.at(-1 - strays)];
      return { middle: (low + high) / 2, length: high - low + 1 };
    };
    const [x, y] = [span("x"), span("y")];
    const scale = Math.min(1.4, (0.8 * width) / x.length, (0.85 * height) / y.length);
    this.camera = { x: -x.middle * scale, y: -y.middle * scale, scale };
  }

  /** Zooms by `factor` around a point of the view, and then pans. */
  move({ x = 0, y = 0, factor = 1, dx = 0, dy = 0 }): void {
    const before = this.camera;
    const scale = Math.min(MAX_SCALE, Math.max(MIN_SCALE, before.scale * factor));
    const ratio = scale / before.scale;
    this.camera = { x: x + (before.x - x) * ratio + dx, y: y + (before.y - y) * ratio + dy, scale };
  }

  nodeAt(x: number, y: number): Node | undefined {
    const { camera } = this;
    return this.#simulation.find(
      (x - camera.x) / camera.scale,
      (y - camera.y) / camera.scale,
      REACH / camera.scale,
    );
  }
}
