// Bakes a level and builds it in a real world, from its JSON and its blocks' bytes alone.
import { Engine } from "retick";
import { bakeLevel } from "../../client-wasm/dist/levels/index.js";

export const engine = await Engine.load();
export const bake = (path, options) => bakeLevel(engine, path, options);

export async function stage(path, options) {
  const baked = await bake(path, options);
  const level = JSON.parse(JSON.stringify(baked.level));
  const blocks = baked.blocks.map((block) => engine.loadGeometry(block.bytes()));
  const world = engine.createWorld();
  const nodes = new Map();
  for (const node of level.nodes.filter(({ shapes }) => shapes.length > 0)) {
    const body = world.createBody({
      type: node.type,
      position: node.position,
      rotation: node.rotation,
    });
    for (const { shape, ...rest } of node.shapes) {
      const geometry = blocks.find(({ hash }) => `${hash}` === shape.hash) ?? shape;
      world.addShape(body, { ...rest, shape: geometry, sensor: node.role === "sensor" });
    }
    if (node.mass) world.setMass(body, { mass: node.mass });
    nodes.set(body, node);
  }
  const steps = (count) => {
    for (let i = 0; i < count; i++) world.step();
  };
  return {
    ...baked,
    world,
    steps,
    node: (name) => level.nodes.find((node) => node.name === name),
    body: (name) => [...nodes].find(([, node]) => node.name === name)[0],
    nodeOf: (hit) => nodes.get(hit.shape.body),
    down: (x, z) => world.castRay({ origin: [x, 10, z], direction: [0, -1, 0] }),
    /** The height of what holds up a ball dropped at each place. */
    drop(...places) {
      const shape = { type: "sphere", radius: 0.25 };
      const balls = places.map(([x, z]) => world.createBody({ position: [x, 3, z], shape }));
      steps(120);
      return balls.map((ball) => world.body(ball).position[1] - shape.radius);
    },
  };
}
