// The arena's page: joins a room, and draws the match once per frame.
// The address takes ?room=NAME, ?name=PLAYER and ?quality=low.
import { connect, loadGame } from "retick";
import { Vector3 } from "three";
import { Bodies } from "./bodies.ts";
import { Controls } from "./controls.ts";
import { byId } from "./dom.ts";
import { Hud } from "./hud.ts";
import { Labels } from "./labels.ts";
import { hideNotice, showFailure } from "./notice.ts";
import { colourOf } from "./players.ts";
import { type Arena, type ArenaMatch, NOBODY } from "./schema.ts";
import { Sparks } from "./sparks.ts";
import { type Quality, Stage } from "./stage.ts";

const query = new URLSearchParams(location.search);
const room = query.get("room") || "lobby";
const quality: Quality = query.get("quality") === "low" ? "low" : "high";
const canvas = byId("view", HTMLCanvasElement);

/** Points show as soon as they are predicted, and are taken back if the room disagrees. */
function celebrate(match: ArenaMatch, labels: Labels, sparks: Sparks): void {
  for (const type of ["scored", "knockedOut"] as const) {
    match.onEvent(type, ({ stage, tick, subject, value }) => {
      const key = `${type} ${subject}`;
      if (stage === "cancelled") labels.withdrawPoints(key);
      // Catching up replays the last few seconds, which are old news.
      if (stage !== "predicted" || match.world.tick - tick > match.game.tickRate) return;
      const at = new Vector3(...value.position);
      const paid = "by" in value ? value.by : value.player;
      sparks.burst(at, colourOf(value.player), 6 + 3 * value.points);
      if (paid !== NOBODY) labels.showPoints(key, paid, value.points, at);
    });
  }
}

function play(match: ArenaMatch, stage: Stage): void {
  const sparks = new Sparks();
  const bodies = new Bodies(match, sparks, quality);
  const labels = new Labels(stage.camera);
  const controls = new Controls(canvas, stage.camera);
  const hud = new Hud();
  const myBall = () => bodies.balls.get(match.player ?? NOBODY) ?? new Vector3();
  stage.scene.add(bodies.group, sparks.mesh);
  match.onInput(() => controls.read(myBall()));
  celebrate(match, labels, sparks);

  let last = performance.now();
  const frame = () => {
    const now = performance.now();
    const seconds = Math.min((now - last) / 1000, 0.25);
    last = now;
    match.update();
    bodies.update(seconds, hud.tinting);
    sparks.update(seconds);
    stage.follow(myBall(), seconds);
    labels.update(match, bodies.balls, seconds);
    hud.update(match, now);
    stage.draw();
    if (match.status !== "closed") requestAnimationFrame(frame);
  };
  requestAnimationFrame(frame);
}

try {
  const stage = new Stage(canvas, quality);
  stage.draw();
  const game = await loadGame<Arena>(new URL("arena.wasm", import.meta.url));
  const match = await connect(`/rooms/${encodeURIComponent(room)}`, game, {
    join: query.get("name") ?? "",
  });
  // For the browser's console.
  Object.assign(globalThis, { match });
  hideNotice();
  play(match, stage);
  showFailure(await match.closed);
} catch (error) {
  showFailure(error);
}
