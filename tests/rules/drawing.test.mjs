// The bindings against real three.js and Babylon.js scenes, with no GPU.
import assert from "node:assert/strict";
import { test } from "node:test";
import { NullEngine } from "@babylonjs/core/Engines/nullEngine.js";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { Scene as BabylonScene } from "@babylonjs/core/scene.js";
import { playOffline } from "retick";
import { bindBabylon } from "retick/babylon";
import { bindThree } from "retick/three";
import { Object3D, Scene } from "three";
import { until } from "../host/program.mjs";
import { built, written } from "./build.mjs";

const RULES = `export default defineGame({
  prefabs: { post: { type: "static", position: [7, 0, 0] }, stone: { position: [0, 100, 0] } },
  commands: { clear: {} },
  setup(w) { w.spawn("post"); w.spawn("stone"); },
  onCommand: { clear: (w) => w.despawn(w.bodiesOf("stone")[0]) } });`;

const BINDINGS = {
  "three.js": (match) => {
    const look = () => new Object3D();
    return bindThree(match, new Scene(), { prefabs: { post: look, stone: look } });
  },
  "Babylon.js": (match) => {
    const scene = new BabylonScene(new NullEngine());
    scene.useRightHandedSystem = true;
    const look = () => new TransformNode("look", scene);
    return bindBabylon(match, scene, { prefabs: { post: look, stone: look } });
  },
};

for (const [name, bind] of Object.entries(BINDINGS)) {
  test(`${name} objects follow their bodies, and only what moves is touched`, async (t) => {
    const match = await playOffline((await built(t, written(t, RULES))).game);
    t.after(() => match.close());
    const binding = bind(match);
    const objectOf = binding.objectOf ?? binding.nodeOf;
    match.update();
    const [post, stone] = match.world.bodies();
    assert.equal(objectOf(post).position.x, 7);
    objectOf(post).position.x = -1;
    await until(() => objectOf(stone).position.y < 99);
    assert.ok(Math.abs(objectOf(stone).position.y - match.world.position(stone)[1]) < 0.5);
    assert.equal(objectOf(post).position.x, -1);
    match.sendCommand("clear");
    await until(() => !objectOf(stone));
  });
}
