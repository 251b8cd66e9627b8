// The shooter's page: the level as three.js loads it, soldiers, tracers and a first-person camera.
import { type BodyId, gamepad, keyboard, loadGame, mouseLook, strongest, touch, vec } from "retick";
import { bindThree, playerColor } from "retick/three";
import * as THREE from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { nameOf, say, showScores } from "../shared/hud.ts";
import { join, query } from "../shared/join.ts";
import { part, Stage } from "../shared/stage.ts";
import type rules from "./rules.ts";

const EYE_HEIGHT = 1.6;

const stage = new Stage("#ffd9b8", 32);
const { scene, camera } = stage;
const [game, level] = await Promise.all([
  loadGame<typeof rules>(),
  new GLTFLoader().loadAsync("yard.glb"),
]);
const match = await join(game, { name: query.get("name") ?? "" });
const { world } = match;

const soldiers = Array.from({ length: game.maxPlayers }, (_, slot) =>
  new THREE.Group().add(
    part(new THREE.CapsuleGeometry(0.38, 1.04, 6, 16), playerColor(slot), 0, 0.9, 0),
    part(new THREE.BoxGeometry(0.52, 0.17, 0.3), "#1b2236", 0, 1.5, -0.24),
    part(new THREE.BoxGeometry(0.12, 0.16, 0.8), "#2c3450", 0.4, 1.1, -0.35),
  ),
);
const soldier = (body: BodyId) => soldiers[world.get("owner", body)?.player?.slot ?? 0].clone();
level.scene.traverse((object) => Object.assign(object, { castShadow: true, receiveShadow: true }));
scene.add(level.scene);
const bodies = bindThree(match, scene, { level, prefabs: { soldier } });

const [keys, pad, screen] = [keyboard(), gamepad(), touch({ buttons: ["Fire", "Jump"] })];
const look = mouseLook(stage.renderer.domElement);
match.onInput(() => ({
  move: strongest(keys.stick(), pad.stick(), screen.stick()),
  yaw: look.yaw,
  pitch: look.pitch,
  jump: keys.down("Space") || pad.down("a") || screen.down("Jump"),
  fire:
    (keys.down("Mouse0") && look.locked) ||
    keys.down("KeyF") ||
    pad.down("rightTrigger") ||
    screen.down("Fire"),
}));

// A shot shows as soon as it is predicted. A kill is announced only once it is certain.
const beam = new THREE.CylinderGeometry(0.02, 0.02, 1, 6).rotateX(Math.PI / 2).translate(0, 0, 0.5);
const tracers = new Set<THREE.Mesh<THREE.BufferGeometry, THREE.MeshBasicMaterial>>();
match.onEvent("shot", ({ stage, value: { by, from, to } }) => {
  if (stage !== "predicted" || !by) return;
  const tracer = new THREE.Mesh(
    beam,
    new THREE.MeshBasicMaterial({ color: playerColor(by.slot), transparent: true }),
  );
  tracer.position.fromArray(
    vec.add(vec.addScaled(from, vec.fromStick([0.6, 0.8], by.state.yaw), 0.6), [0, -0.35, 0]),
  );
  tracer.lookAt(...to);
  tracer.scale.z = vec.distance(tracer.position.toArray(), to);
  scene.add(tracer);
  tracers.add(tracer);
});
match.onEvent("killed", ({ stage, value: { by, victim } }) => {
  if (stage !== "confirmed" || !by || !victim) return;
  if (by === match.player) say(`You got ${nameOf(victim)}`);
  if (victim === match.player) say(`${nameOf(by)} got you`);
});
showScores(match, () =>
  match.players
    .map((each) => ({
      name: nameOf(each),
      score: each.state.kills,
      color: playerColor(each.slot),
      mine: each === match.player,
    }))
    .sort((a, b) => b.score - a.score),
);

let lastAvatar: BodyId | undefined;
function placeCamera(): void {
  const { avatar, corpse } = match.player?.state ?? {};
  const feet = avatar ? match.poses.position(avatar) : undefined;
  if (feet && avatar !== lastAvatar) [look.yaw, look.pitch] = [vec.yaw(vec.scale(feet, -1)), 0];
  lastAvatar = avatar;
  if (feet) {
    camera.position.set(feet[0], feet[1] + EYE_HEIGHT, feet[2]);
    camera.rotation.set(look.pitch, look.yaw, 0, "YXZ");
    return;
  }
  const fallen = corpse ? match.poses.position(corpse) : undefined;
  camera.position.fromArray(fallen ? vec.add(vec.scale(fallen, 0.85), [0, 4, 1]) : [15, 11, 17]);
  camera.lookAt(...(fallen ?? ([0, 0, 0] as const)));
}

stage.play(match, (seconds) => {
  const [right, up] = pad.stick("right");
  look.turn(-3 * right * seconds, 2 * up * seconds);
  placeCamera();
  for (const { state } of match.players) {
    const figure = bodies.objectOf(state.avatar);
    figure?.rotation.set(0, state.yaw, 0);
    if (figure) figure.visible = state !== match.player?.state;
  }
  for (const tracer of tracers) {
    tracer.material.opacity -= 6 * seconds;
    if (tracer.material.opacity <= 0 && tracers.delete(tracer))
      tracer.removeFromParent().material.dispose();
  }
  document.querySelector("meter")?.setAttribute("value", String(match.player?.state.health ?? 0));
});
