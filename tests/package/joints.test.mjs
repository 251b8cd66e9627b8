// The npm package's joints, on the real wasm module: each call reaches the physics with its
// arguments in the right places.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Engine } from "retick";

const engine = await Engine.load();

function near(actual, expected, tolerance = 1e-3) {
  assert.ok(Math.abs(actual - expected) <= tolerance, `${actual} is not near ${expected}`);
}

function run(world, ticks) {
  for (let i = 0; i < ticks; i++) world.step();
}

/** A 1,000 kg cube at the origin, joined to a static body. */
function hung(def, gravity = 0) {
  const world = engine.createWorld({
    settings: { gravity: [0, -gravity, 0] },
    history: { ticks: 64 },
  });
  const a = world.createBody({ type: "static" });
  const b = world.createBody({ shape: { type: "box", halfExtents: [0.5, 0.5, 0.5] } });
  return { world, a, b, joint: world.createJoint({ a, b, ...def }) };
}

test("every type of joint is read back as it was made, and can be set to that again", () => {
  const limits = { low: 0.25, high: 0.5 };
  const motor = { speed: 1, maxForce: 2 };
  const spring = { hertz: 3, dampingRatio: 0.5, target: 0.375, maxForce: 4 };
  const drive = { hertz: 1, dampingRatio: 2, target: [0, 1, 0, 0], maxTorque: 3 };
  for (const def of [
    { type: "spherical", cone: 1, twist: limits, friction: 5, drive },
    { type: "revolute", limits, motor, spring },
    { type: "prismatic", limits, motor, spring },
    { type: "weld", yieldTorque: 3, tearAngle: 0.5 },
    { type: "distance", limits, motor, spring },
    { type: "wheel", limits, suspension: spring, steering: 1, maxSteeringTorque: 9, motor },
    { type: "parallel", hertz: 1, dampingRatio: 2, maxTorque: 3 },
    { type: "sixDof", aboutY: { limits, motor, spring } },
    { type: "filter", collide: true, breakForce: 7, breakTorque: 8, by: 2 },
  ]) {
    const { world, a, b, joint } = hung({ ...def, anchor: [1, 2, 3] });
    const read = world.joint(joint);
    assert.deepEqual(read, { ...read, ...def, a, b });
    assert.deepEqual(read.frames.b.position, [1, 2, 3]);
    const hash = world.hash();
    world.setJoint(joint, read);
    assert.equal(world.hash(), hash);
  }
});

test("joints are listed, and go with their bodies", () => {
  const { world, a, b, joint } = hung({ type: "weld" });
  const second = world.createJoint({ type: "filter", a, b: world.createBody() });
  assert.deepEqual(
    [world.joints(), world.joints(b), world.jointCount],
    [[joint, second], [joint], 2],
  );
  world.destroyBody(b);
  assert.deepEqual([world.containsJoint(joint), world.containsJoint(second)], [false, true]);
  world.destroyJoint(second);
  assert.deepEqual(world.joints(), []);
});

test("a wheel is driven, steered and sprung", () => {
  const { world, joint } = hung({ type: "wheel", axis: [0, 1, 0], normal: [0, 0, 1] }, 10);
  world.setMotor(joint, { speed: 3, maxForce: 1e4 });
  world.setSteering(joint, 0.5);
  world.setSpring(joint, { hertz: 2 });
  run(world, 120);
  const { angles, angularVelocity, offset, force } = world.jointState(joint);
  near(angles[0], 0.5);
  near(Math.hypot(...angularVelocity), 3);
  near(offset[0], -10 / (4 * Math.PI) ** 2);
  near(force[1], 10_000, 5);
});

test("a ball and socket is driven to an orientation", () => {
  const { world, joint } = hung({ type: "spherical" });
  world.setDrive(joint, { hertz: 5, target: [0, Math.sin(0.25), 0, Math.cos(0.25)] });
  run(world, 60);
  near(world.jointState(joint).angles[1], 0.5);
});

test("a joint breaks with an event, and a rewind brings it back", () => {
  const { world, b, joint } = hung({ type: "spherical", breakForce: 9000 }, 10);
  world.forgetHistory();
  world.step();
  const events = world.events().map((event) => [event.type, event.joint, event.shape.body]);
  assert.deepEqual([events, world.joints()], [[["jointBroke", joint, b]], []]);
  world.rewind(0);
  assert.deepEqual(world.joints(), [joint]);
});

test("a body asks for more substeps", () => {
  const sag = (substeps) => {
    const { world, b } = hung({ type: "spherical" }, 10);
    world.setOptions(b, { substeps });
    run(world, 20);
    return world.body(b).position[1];
  };
  near(sag(4) / sag(8), 4, 0.1);
});

test("a joint that cannot be made is refused with the cause", () => {
  const { world, a, b, joint } = hung({ type: "weld" });
  for (const [def, cause] of [
    [{ type: "weld", a, b: a }, /to itself/],
    [{ type: "weld", a, b: 99 }, /does not exist/],
    [{ type: "revolute", a, b, limits: { low: 1, high: 0 } }, /inverted/],
    [{ type: "hinge", a, b }, /revolute/],
    [undefined, /the joint/],
  ]) {
    assert.throws(() => world.createJoint(def), cause);
  }
  assert.throws(() => world.setMotor(joint, {}), /weld joint, which has no/);
});

test("the example of docs/joints.md prints what the page says", () => {
  const [, input] = /```js\r?\n(.*?)```/s.exec(readFileSync("docs/joints.md", "utf8"));
  const output = execFileSync(process.execPath, ["--input-type=module"], {
    input,
    encoding: "utf8",
  });
  assert.equal(output, "1.50\n");
});
