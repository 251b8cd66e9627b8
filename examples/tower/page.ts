// The tower's page, drawn with Babylon.js.
import { FreeCamera } from "@babylonjs/core/Cameras/freeCamera.js";
import { Engine } from "@babylonjs/core/Engines/engine.js";
import { DirectionalLight } from "@babylonjs/core/Lights/directionalLight.js";
import { HemisphericLight } from "@babylonjs/core/Lights/hemisphericLight.js";
import { ShadowGenerator } from "@babylonjs/core/Lights/Shadows/shadowGenerator.js";
import "@babylonjs/core/Lights/Shadows/shadowGeneratorSceneComponent.js";
import { StandardMaterial } from "@babylonjs/core/Materials/standardMaterial.js";
import { Color3, Color4 } from "@babylonjs/core/Maths/math.color.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { CreateCylinder } from "@babylonjs/core/Meshes/Builders/cylinderBuilder.js";
import { Scene } from "@babylonjs/core/scene.js";
import { type BodyId, gamepad, keyboard, loadGame, strongest, touch, vec } from "retick";
import { bindBabylon, debugBabylon, playerColor } from "retick/babylon";
import { nameOf, say, showScores } from "../shared/hud.ts";
import { join, lowQuality, query } from "../shared/join.ts";
import type rules from "./rules.ts";

const BRICKS = ["#c8553d", "#d9704f", "#b34a3a", "#e08a5f", "#cf6247"];

const match = await join(await loadGame<typeof rules>(), { name: query.get("name") ?? "" });
const canvas = document.createElement("canvas");
document.body.prepend(canvas);
const engine = new Engine(canvas, !lowQuality, {}, !lowQuality);
const scene = Object.assign(new Scene(engine), {
  useRightHandedSystem: true,
  clearColor: new Color4(0, 0, 0, 0),
});
const camera = new FreeCamera("camera", Vector3.Zero(), scene);
addEventListener("resize", () => engine.resize());

const sky = new HemisphericLight("sky", Vector3.Up(), scene);
Object.assign(sky, {
  intensity: 0.7,
  diffuse: new Color3(0.9, 0.88, 1),
  groundColor: new Color3(0.6, 0.45, 0.5),
});
const sun = new DirectionalLight("sun", new Vector3(0.8, -0.75, -0.6), scene);
Object.assign(sun, {
  position: new Vector3(-32, 30, 24),
  intensity: 0.8,
  diffuse: new Color3(1, 0.88, 0.7),
  shadowFrustumSize: 48,
  shadowMinZ: 10,
  shadowMaxZ: 90,
});
const shadows = lowQuality ? undefined : new ShadowGenerator(2048, sun);
if (shadows)
  Object.assign(shadows, { usePercentageCloserFiltering: true, bias: 0.002, normalBias: 0.03 });

// Its barrel points along -z, as its body does.
const cannon = CreateCylinder(
  "cannon",
  { height: 2.6, diameterTop: 1, diameterBottom: 1.4 },
  scene,
);
cannon.position.z = -0.5;
cannon.rotation.x = -Math.PI / 2;
cannon.bakeCurrentTransformIntoVertices();
cannon.material = new StandardMaterial("cannon", scene);

function color(body: BodyId): string | undefined {
  const prefab = match.world.prefabOf(body);
  if (prefab === "brick") return BRICKS[((body * body) % 7) % BRICKS.length];
  if (prefab === "lawn") return "#7fb069";
  return playerColor(
    match.players.find(({ state }) => state.cannon === body)?.slot ??
      match.world.get("shot", body)?.by?.slot ??
      0,
  );
}
bindBabylon(match, scene, {
  prefabs: { cannon },
  color,
  onCreate: (node) => shadows?.addShadowCaster(node as AbstractMesh),
});
if (query.has("debug")) debugBabylon(match, scene);

const [keys, pad, screen] = [keyboard(), gamepad(), touch({ buttons: ["Fire"] })];
match.onInput(() => ({
  aim: strongest(keys.stick(), pad.stick(), screen.stick()),
  fire: keys.down("Space") || pad.down("a") || screen.down("Fire"),
}));

let recoil = 0;
match.onEvent("fired", ({ stage, value }) => {
  if (stage === "predicted" && value.by === match.player) recoil = 0.8;
});
match.onEvent("felled", ({ stage }) => {
  const [best] = match.players.toSorted((a, b) => b.state.score - a.state.score);
  if (stage === "confirmed" && best) say(`${nameOf(best)} brought down the most`, 4);
});
showScores(match, () =>
  match.players.map((each) => ({
    name: nameOf(each),
    score: each.state.score,
    color: playerColor(each.slot),
    mine: each === match.player,
  })),
);

engine.runRenderLoop(() => {
  match.update();
  recoil *= Math.exp(-engine.getDeltaTime() / 150);
  const bearing = (match.player?.state.bearing ?? 0.7) + 0.12;
  camera.position.fromArray(vec.addScaled([0, 6.5, 0], vec.direction(bearing), -27 - recoil));
  camera.setTarget(new Vector3(0, 2.2, 0));
  scene.render();
});
