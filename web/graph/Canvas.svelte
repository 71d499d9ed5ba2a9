<!-- @component Draws the graph that it was mounted with. Drag or arrow keys pan; the wheel, a pinch or + and − zoom. -->
<script lang="ts">
  import { type Remote, transfer, wrap } from "comlink";
  import { Maximize, Minus, Plus } from "lucide";
  import { untrack } from "svelte";
  import { isDark } from "../shell/preferences.ts";
  import IconButton from "../ui/IconButton.svelte";
  import type { Look } from "./draw.ts";
  import { Gesture, type Motion, motionForKey } from "./gesture.ts";
  import type { Painter } from "./painter.ts";
  import type { GraphData } from "./scene.ts";

  const { data, centred, onopen }: { data: GraphData; centred: boolean; onopen: (node: number) => void } =
    $props();
  const gesture = new Gesture();
  let view = $state.raw<Remote<ReturnType<Painter["open"]>>>();
  let box = $state<HTMLElement>();
  let width = $state(0);
  let height = $state(0);
  let pointing = $state(false);

  function lookOf(element: HTMLElement): Look {
    const { color, backgroundColor, outlineColor, caretColor, fontFamily } = getComputedStyle(element);
    const colours = { text: color, page: backgroundColor, accent: outlineColor, muted: caretColor };
    return { width: width || 1, height: height || 1, density: devicePixelRatio, font: fontFamily, colours };
  }

  function paint(canvas: HTMLCanvasElement) {
    const worker = new Worker(new URL("./painter.ts", import.meta.url), { type: "module" });
    const surface = canvas.transferControlToOffscreen();
    const opening = untrack(() =>
      wrap<Painter>(worker).open(transfer(surface, [surface]), data, centred, lookOf(canvas)),
    );
    void opening.then((opened) => (view = opened));
    return () => worker.terminate();
  }

  $effect(() => {
    isDark();
    if (box) void view?.restyle(lookOf(box));
  });

  const move = (motion?: Motion) => void view?.move(motion);
  const at = ({ offsetX, offsetY }: MouseEvent) => ({ x: offsetX - width / 2, y: offsetY - height / 2 });

  async function point(event: MouseEvent) {
    const node = await view?.point(at(event).x, at(event).y);
    pointing = node !== undefined;
    return node;
  }

  function onkeydown(event: KeyboardEvent) {
    const motion = motionForKey(event.key);
    if (!motion || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    move(motion);
  }
</script>

<div class="box" bind:clientWidth={width} bind:clientHeight={height}>
  <canvas
    bind:this={box}
    {@attach paint}
    class={{ pointing }}
    tabindex="0"
    aria-label="The graph. Arrow keys move it, and plus and minus zoom."
    {onkeydown}
    onwheel={(event) => {
      event.preventDefault();
      move({ ...at(event), factor: Math.exp(-event.deltaY / (event.ctrlKey ? 100 : 400)) });
    }}
    onpointerdown={(event) => {
      event.currentTarget.setPointerCapture(event.pointerId);
      gesture.press(event.pointerId, at(event));
    }}
    onpointermove={(event) => {
      const motion = gesture.drag(event.pointerId, at(event));
      if (motion) move(motion);
      else void point(event);
    }}
    onpointercancel={({ pointerId }) => gesture.release(pointerId)}
    onpointerup={async (event) => {
      const node = gesture.release(event.pointerId) && event.button === 0 ? await point(event) : undefined;
      if (node !== undefined) onopen(node);
    }}
  ></canvas>
  <div class="zoom">
    <IconButton icon={Plus} label="Zoom in" onclick={() => move(motionForKey("+"))} />
    <IconButton icon={Minus} label="Zoom out" onclick={() => move(motionForKey("-"))} />
    <IconButton icon={Maximize} label="Fit the graph" onclick={() => move()} />
  </div>
</div>

<style>
  .box {
    position: relative;
    height: max(18rem, 100dvh - 15.5rem);
    overflow: hidden;
    border: 1px solid var(--line);
    border-radius: var(--radius-large);
  }

  /* The painter takes its four colours from here, where the browser has resolved them for the theme. */
  canvas {
    width: 100%;
    height: 100%;
    border-radius: inherit;
    outline-color: var(--accent);
    background: var(--panel);
    color: var(--text);
    caret-color: var(--muted);
    cursor: grab;
    touch-action: none;
  }

  .pointing {
    cursor: pointer;
  }

  .zoom {
    position: absolute;
    right: 0.625rem;
    bottom: 0.625rem;
    display: grid;
    border: 1px solid var(--line);
    border-radius: 8px;
    background: var(--raised);
  }
</style>
