import { expect, test } from "vitest";
import { Gesture } from "./gesture.ts";
import { Scene } from "./scene.ts";

test("a press is a tap until it travels", () => {
  const gesture = new Gesture();
  gesture.press(1, { x: 0, y: 0 });
  gesture.drag(1, { x: 2, y: 0 });
  expect(gesture.release(1)).toBe(true);
  gesture.press(1, { x: 0, y: 0 });
  expect(gesture.drag(1, { x: 30, y: 5 })).toEqual({ dx: 30, dy: 5 });
  expect(gesture.release(1)).toBe(false);
});

test("a pinch keeps the node that is under the resting finger", () => {
  const nodes = ["a", "b", "c"].map((title) => ({ title, links: 1 }));
  const scene = new Scene({ nodes, edges: Uint32Array.of(0, 1, 1, 2) });
  while (!scene.settled) scene.step();
  const { x, y } = scene.nodes[2];
  const gesture = new Gesture();
  gesture.press(1, { x, y });
  gesture.press(2, { x: x + 10, y });
  scene.move(gesture.drag(2, { x: x + 30, y }));
  expect(scene.camera.scale).toBeCloseTo(3);
  expect(scene.nodeAt(x, y).title).toBe("c");
  expect(gesture.release(2)).toBe(false);
});
