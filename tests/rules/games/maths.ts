// A game whose state, and whose physics, follow from every Math function, `**`, sloppy sorts
// and the text of every power of two.
import { box, defineGame, sphere, t } from "retick/rules";
import { everyMath } from "../../compiler/fixtures/every-math.ts";

export default defineGame({
  name: "maths",
  maxPlayers: 2,
  state: { text: t.i32 },
  input: { stick: t.axis2 },
  player: { ball: t.body, results: t.array(t.f64, everyMath(1, 2).length) },
  setup(world) {
    world.spawn({ type: "static", shape: box(1000, 1, 1000) });
    for (let x = Number.MIN_VALUE; Number.isFinite(x); x *= 2) {
      for (const letter of `${x} ${JSON.stringify(-x)} ${x.toExponential()} ${x.toPrecision(17)}`) {
        world.state.text = (Math.imul(world.state.text, 31) + letter.charCodeAt(0)) | 0;
      }
    }
  },
  join(world, player) {
    player.state.ball = world.spawn({
      shape: sphere(0.5),
      position: [player.slot, 2, 0],
      linearDamping: 1,
    });
  },
  tick(world) {
    const { input, state } = world.players[world.tick % world.players.length];
    const x = (input.stick[0] + world.random()) * 10 ** world.between(-3, 5);
    const results = everyMath(x, world.position(state.ball)[0] + 30 * input.stick[1]);
    state.results = results;
    world.applyImpulse(state.ball, [50 * results[0], 0, 50 * results[1]]);
  },
});
