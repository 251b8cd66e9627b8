// Puts one replay on the page, until the signal says that another takes its place.
import type { Replay } from "../src/index.ts";
import { bindThree, debugThree, type ThreeBinding } from "../src/three/index.ts";
import { Contacts } from "./contacts.ts";
import { byId, messageOf, showNotices } from "./dom.ts";
import { Inspector } from "./inspector.ts";
import { showMatch, showPlayers } from "./players.ts";
import type { Stage } from "./stage.ts";
import { Timeline } from "./timeline.ts";
import { Transport } from "./transport.ts";

export function watch(
  replay: Replay<unknown>,
  stage: Stage,
  problems: string[],
  signal: AbortSignal,
): void {
  const report = (error: unknown) => void problems.splice(0, problems.length, messageOf(error));
  const seek = (tick: number) => replay.seek(tick).catch(report);
  const bodies = bindThree(replay, stage.scene, {
    color: (body) =>
      body < 2 ** 32 && replay.world.body(body).type === "kinematic" ? "#b58fd6" : undefined,
  });
  const contacts = new Contacts(stage.scene);
  const inspector = new Inspector(replay, stage, signal);
  const transport = new Transport(replay, seek, signal);
  new Timeline(replay, seek, signal).load().catch(report);
  const [showColliders, showContacts] = ["colliders", "contacts"].map(byId<HTMLInputElement>);
  let colliders: ThreeBinding | undefined;
  let shownTick: number | undefined;

  function showTick(): void {
    shownTick = replay.tick;
    if (showColliders.checked) colliders ??= debugThree(replay, stage.scene);
    else colliders = void colliders?.dispose();
    contacts.show(showContacts.checked ? replay.world : undefined);
    showPlayers(replay);
    inspector.showRecords();
    stage.invalidate();
  }

  showMatch(replay);
  stage.frame(replay);
  for (const box of [showColliders, showContacts]) {
    box.addEventListener("change", showTick, { signal });
  }
  replay.onUpdate(() => {
    if (replay.tick !== shownTick) showTick();
    if (replay.poses.moved.length > 0) stage.invalidate();
    inspector.followBody();
    transport.show();
    showNotices([...problems, ...replay.warnings]);
  });
  stage.onFrame = () => {
    try {
      replay.update();
    } catch (error) {
      report(error);
    }
  };
  signal.addEventListener("abort", () => {
    for (const part of [bodies, colliders, contacts]) part?.dispose();
  });
}
