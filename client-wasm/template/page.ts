// The page: it reads the controls and draws the match. Try ?name=Ada, ?room=other, ?offline and ?debug.
import { connect, gamepad, keyboard, loadGame, playOffline, strongest, touch } from "retick";
import { bindThree, debugThree, playerColor } from "retick/three";
import * as THREE from "three";
import type rules from "./rules.ts";

const query = new URLSearchParams(location.search);
const [scores, notice] = [document.querySelector("ol"), document.querySelector("output")];
const say = (text: string) => notice?.replaceChildren(text);
addEventListener("error", ({ error }) => say(error?.message ?? ""));

const game = await loadGame<typeof rules>();
const join = { name: query.get("name") ?? "" };
const match = query.has("offline")
  ? await playOffline(game, { join, bots: 3 })
  : await connect(`rooms/${encodeURIComponent(query.get("room") ?? "lobby")}`, game, { join });
Object.assign(globalThis, { match }); // For the browser's console.

const [keys, pad, screen] = [keyboard(), gamepad(), touch({ buttons: ["Dash"] })];
match.onInput(() => ({
  move: strongest(keys.stick(), pad.stick(), screen.stick()),
  dash: keys.down("Space") || pad.down("a") || screen.down("Dash"),
}));

const scene = new THREE.Scene();
const sun = new THREE.DirectionalLight("#fff4e0", 2.4);
sun.position.set(8, 20, 10);
sun.castShadow = true;
sun.shadow.mapSize.set(2048, 2048);
sun.shadow.normalBias = 0.04;
Object.assign(sun.shadow.camera, { left: -14, right: 14, top: 14, bottom: -14 });
scene.add(sun, new THREE.HemisphereLight("#dff1ff", "#3a6ea5", 1.5));

// A body is drawn as its shapes, unless `prefabs` gives it a mesh.
bindThree(match, scene, {
  color: (body) => (match.world.prefabOf(body) === "island" ? "#8fd694" : undefined),
});
if (query.has("debug")) debugThree(match, scene);

const nameOf = (player: (typeof match.players)[number]) =>
  player.data.name || (player === match.player ? "You" : `Player ${player.slot + 1}`);

match.onEvent("fell", ({ stage, value: { player, by } }) => {
  if (stage === "confirmed" && player && by) say(`${nameOf(by)} sank ${nameOf(player)}`);
});
match.onStatus((status) => say(status === "playing" ? "" : status));
match.closed.then(({ message }) => say(message));

setInterval(() => {
  const rows = match.players.map((player) => {
    const row = document.createElement("li");
    row.textContent = `${nameOf(player)}: ${player.state.score}`;
    row.style.borderColor = playerColor(player.slot);
    return row;
  });
  scores?.replaceChildren(...rows);
}, 200);

const renderer = new THREE.WebGLRenderer({ antialias: true, alpha: true });
const camera = new THREE.PerspectiveCamera(45);
renderer.shadowMap.enabled = true;
renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
document.body.prepend(renderer.domElement);

function fit(): void {
  renderer.setSize(innerWidth, innerHeight);
  camera.aspect = innerWidth / innerHeight;
  camera.position.set(0, 19, 23).divideScalar(Math.min(camera.aspect / 1.1, 1));
  camera.lookAt(0, -1.5, 0);
  camera.updateProjectionMatrix();
}
addEventListener("resize", fit);
fit();

renderer.setAnimationLoop(() => {
  match.update();
  renderer.render(scene, camera);
});
