// The football's page: painted terrain, cars with their wheels, and a camera that follows.
import { type BodyId, gamepad, keyboard, loadGame, strongest, touch, vec } from "retick";
import { bindThree } from "retick/three";
import * as THREE from "three";
import { say, showScores } from "../shared/hud.ts";
import { join, query } from "../shared/join.ts";
import { part, Stage } from "../shared/stage.ts";
import { BALL_RADIUS, GOAL, HALF_LENGTH, HALF_WIDTH, TEAMS } from "./pitch.ts";
import type rules from "./rules.ts";

const COLORS = { red: "#ff4d5e", blue: "#2f9bff" };

const stage = new Stage("#d8ecff", 55);
const match = await join(await loadGame<typeof rules>(), { name: query.get("name") ?? "" });
const { world } = match;

/** Stripes and lines, over a square that is 200 m wide and centred on the pitch. */
function grass(): THREE.Texture {
  const canvas = Object.assign(document.createElement("canvas"), { width: 2000, height: 2000 });
  const pen = canvas.getContext("2d") as CanvasRenderingContext2D;
  pen.setTransform(10, 0, 0, 10, 1000, 1000);
  pen.fillStyle = "#4c9a4a";
  pen.fillRect(-100, -100, 200, 200);
  for (let z = -HALF_LENGTH; z < HALF_LENGTH; z += 8) {
    pen.fillStyle = z % 16 === 0 ? "#6cc25c" : "#5fb553";
    pen.fillRect(-HALF_WIDTH, z, 2 * HALF_WIDTH, 8);
  }
  Object.assign(pen, { strokeStyle: "#f4fff0", lineWidth: 0.4 });
  for (const side of [-1, 1]) {
    pen.strokeRect(-HALF_WIDTH, 0, 2 * HALF_WIDTH, side * HALF_LENGTH);
    pen.strokeRect(-14, side * HALF_LENGTH, 28, -side * 11);
  }
  pen.arc(0, 0, 8, 0, 2 * Math.PI);
  pen.stroke();
  return Object.assign(new THREE.CanvasTexture(canvas), {
    colorSpace: THREE.SRGBColorSpace,
    anisotropy: 8,
  });
}

/** The very triangles that the cars drive on. */
function terrain(body: BodyId): THREE.Object3D {
  const corners = world.triangles(world.shape({ body, index: 0 }).shape);
  const origin = world.position(body);
  const uv = corners
    .map((value, i) => 0.5 + (value + origin[i % 3]) / 200)
    .filter((_, i) => i % 3 !== 1);
  const geometry = new THREE.BufferGeometry()
    .setAttribute("position", new THREE.BufferAttribute(corners, 3))
    .setAttribute("uv", new THREE.BufferAttribute(uv, 2));
  geometry.computeVertexNormals();
  return Object.assign(new THREE.Mesh(geometry, new THREE.MeshLambertMaterial({ map: grass() })), {
    receiveShadow: true,
  });
}

const wheel = new THREE.CylinderGeometry(0.36, 0.36, 0.34, 14).rotateZ(Math.PI / 2);
const cars = TEAMS.map((team) =>
  new THREE.Group().add(
    ...[0, 1, 2, 3].map(() => part(wheel, "#1c1f2b")),
    part(new THREE.BoxGeometry(1.7, 0.55, 4), COLORS[team]),
    part(new THREE.BoxGeometry(1.45, 0.5, 1.8), "#22304d", 0, 0.5, 0.25),
    part(new THREE.BoxGeometry(1.5, 0.06, 1.5), "#ffffff", 0, 0.78, 0.3),
    part(new THREE.BoxGeometry(1.9, 0.08, 0.5), COLORS[team], 0, 0.7, 1.85),
  ),
);
const car = (body: BodyId) =>
  cars[
    match.players.find(({ state }) => state.car === body)?.state.team === "blue" ? 1 : 0
  ].clone();

const panels = new THREE.IcosahedronGeometry(BALL_RADIUS, 1);
const shades = Array.from({ length: 3 * panels.attributes.position.count }, (_, i) =>
  Math.floor(i / 9) % 4 === 2 ? 0.03 : 1,
);
panels.setAttribute("color", new THREE.Float32BufferAttribute(shades, 3));
const ball = Object.assign(
  new THREE.Mesh(panels, new THREE.MeshStandardMaterial({ vertexColors: true })),
  { castShadow: true },
);

for (const team of TEAMS) {
  const side = team === "red" ? 1 : -1;
  const post = new THREE.BoxGeometry(0.6, GOAL.height + 2, 0.6);
  const net = new THREE.Mesh(
    new THREE.BoxGeometry(GOAL.width, GOAL.height + 2, GOAL.depth),
    new THREE.MeshBasicMaterial({
      color: COLORS[team],
      transparent: true,
      opacity: 0.3,
      side: THREE.BackSide,
    }),
  );
  net.position.set(0, GOAL.height / 2 - 1, side * (HALF_LENGTH + GOAL.depth / 2));
  stage.scene.add(
    net,
    part(
      new THREE.BoxGeometry(GOAL.width + 0.6, 0.6, 0.6),
      COLORS[team],
      0,
      GOAL.height,
      side * HALF_LENGTH,
    ),
  );
  for (const x of [-0.5, 0.5])
    stage.scene.add(
      part(post, COLORS[team], x * GOAL.width, GOAL.height / 2 - 1, side * HALF_LENGTH),
    );
}
const bodies = bindThree(match, stage.scene, { prefabs: { terrain, car, ball, fence: null } });

const [keys, pad, screen] = [keyboard(), gamepad(), touch({ buttons: ["Boost", "Jump"] })];
match.onInput(() => ({
  drive: strongest(keys.stick().map(Math.sign) as [number, number], pad.stick(), screen.stick()),
  boost: keys.down("ShiftLeft", "ShiftRight") || pad.down("b") || screen.down("Boost"),
  jump: keys.down("Space") || pad.down("a") || screen.down("Jump"),
}));
match.onEvent("goal", ({ stage, value: { team, wins } }) => {
  if (stage === "confirmed") say(wins ? `The ${team} team wins` : `Goal for ${team}!`);
});
showScores(match, () =>
  TEAMS.map((team) => ({
    name: team === "red" ? "Red" : "Blue",
    score: world.state[team],
    color: COLORS[team],
    mine: team === match.player?.state.team,
  })),
);

const eye = new THREE.Vector3(30, 22, 40);
stage.play(match, (seconds) => {
  for (const { state } of match.players) {
    world.vehicles.wheels(state.car).forEach(({ position, rotation }, i) => {
      bodies.objectOf(state.car)?.children[i].position.fromArray(position);
      bodies.objectOf(state.car)?.children[i].quaternion.fromArray(rotation);
    });
  }
  // From behind the car, looking past it at the ball.
  const target = match.poses.position(world.state.ball) ?? [0, 0, 0];
  const mine = match.player && match.poses.position(match.player.state.car);
  if (mine) {
    const [x, , z] = vec.normalize([mine[0] - target[0], 0, mine[2] - target[2]]);
    eye.lerp(
      new THREE.Vector3(...vec.add(mine, [10 * x, 5.5, 10 * z])),
      1 - Math.exp(-5 * seconds),
    );
  }
  stage.camera.position.copy(eye);
  stage.camera.lookAt(...(mine ? vec.lerp(vec.add(mine, [0, 1.5, 0]), target, 0.35) : target));
});
