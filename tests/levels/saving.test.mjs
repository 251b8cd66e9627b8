// Files as tools and Windows save them read like clean ones, and broken ones name their fault.
import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { readLevel } from "../../client-wasm/dist/levels/index.js";
import { box, glb, gltf, save, saveGltf } from "./files.mjs";
import { bake } from "./stage.mjs";

const VERTICES = "v 0 0 0\nv 0 0 1.5\nv 2 0 1.5\nv 2 0 0\n";
const OBJ = `mtllib gone.mtl\no Café terrasse\n${VERTICES}usemtl Pavé\nf 1 2 3 4\n`;
const NODES = [{ name: "Café", mesh: box(), translation: [1, 2, 3], extras: { note: "été" } }];
const { json, bin } = gltf(NODES);
const GLTF = JSON.stringify(json, null, 2);

async function contents(files) {
  const path = save(files);
  const { level, blocks, warnings } = await bake(path);
  const { nodes } = await readLevel(path);
  return { level, bytes: blocks.map((block) => block.bytes()), nodes, warnings };
}

const utf16 = (text) => Buffer.from(`\ufeff${text}`, "utf16le");
const SAVES = {
  CRLF: (text) => text.replaceAll("\n", "\r\n"),
  "CR alone": (text) => text.replaceAll("\n", "\r"),
  "a byte-order mark": (text) => `\ufeff${text}`,
  "UTF-16": utf16,
  "big-endian UTF-16": (text) => utf16(text).swap16(),
  "the Windows code page": (text) => Buffer.from(text, "latin1"),
  tabs: (text) => text.replace(/ (?!terrasse)/g, "\t"),
  "stray spaces and blank lines": (text) => text.replaceAll("\n", "  \n\n  "),
};

const cleanObj = await contents({ "level.obj": OBJ });
const cleanGltf = await contents({ "level.gltf": GLTF, "level.bin": bin });

test("the clean files keep their names", () => {
  const [{ name, materials }] = cleanObj.nodes;
  assert.deepEqual([name, materials, cleanObj.warnings], ["Café terrasse", ["Pavé", "Pavé"], []]);
  assert.deepEqual(cleanGltf.level.nodes[0].extras, { note: "été" });
});

for (const [how, saved] of Object.entries(SAVES)) {
  test(`files saved with ${how} read the same`, async () => {
    assert.deepEqual(await contents({ "Étage 1.OBJ": saved(OBJ) }), cleanObj);
    assert.deepEqual(await contents({ "50% #2.GLTF": saved(GLTF), "level.bin": bin }), cleanGltf);
  });
}

test("every way to write a face or a vertex reads the same", async () => {
  for (const face of [
    "-4 -3 -2 -1",
    "1/1 2/1 3/1 4/1",
    "1//1 -3//1 3/1/1 4/1/",
    "1 2 \\\n3 4",
    "1 2 3 4 # top",
  ]) {
    const text = OBJ.replace("f 1 2 3 4", `vt 0 0\nvn 0 1 0\ns off\nl 1 2\n# C:\\art\\\nf ${face}`);
    assert.deepEqual(await contents({ "level.obj": text }), cleanObj);
  }
  const spelt = "v -0 +0 0.\nv .0 0 15E-1 1.0\nv 2e+000 0 1.5 1 0 0\nv  2.000  0  0\n";
  assert.deepEqual(await contents({ "level.obj": OBJ.replace(VERTICES, spelt) }), cleanObj);
});

test("groups are nodes, and naming one again adds to it", async () => {
  const text = `g default\n${VERTICES}g a\nf 1 2 3\ng b\nf 1 3 4\ng a\nf 2 3 4\no c\nf 1 2 4`;
  const { nodes } = await readLevel(save({ "level.obj": text }));
  assert.deepEqual(
    nodes.map(({ name, indices }) => name + indices.length),
    ["a6", "b3", "c3"],
  );
});

test("a buffer is found however its name is spelt", async () => {
  for (const [uri, name] of [
    ["sc%C3%A8ne%201.bin", "scène 1.bin"],
    ["scène 1.bin", "scène 1.bin".normalize("NFD")],
    ["100%.bin", "100%.bin"],
    ["a%20b.bin", "a%20b.bin"],
    [".\\Data\\Level.BIN", "data/level.bin"],
    ["C:\\Art\\level.bin", "level.bin"],
    ["file:///C:/Art/level.bin", "level.bin"],
    [`data:application/gltf-buffer;base64,${bin.toString("base64")}`, "unused"],
  ]) {
    const text = GLTF.replace('"level.bin"', JSON.stringify(uri));
    assert.deepEqual(await contents({ "level.gltf": text, [name]: bin }), cleanGltf);
  }
  assert.deepEqual(await contents({ "LEVEL.GLB": glb({ json, bin }) }), cleanGltf);
});

test("missing textures and extensions for looks do not matter, and are not among the files", async () => {
  const path = saveGltf(NODES, (level) => {
    Object.assign(level, { images: [{ uri: "gone.png" }], textures: [{ source: 0 }] });
    level.extensionsRequired = ["KHR_texture_basisu", "KHR_materials_unlit", "KHR_lights_punctual"];
    level.extensionsUsed = [...level.extensionsRequired, "ACME_notes"];
  });
  const { level, files } = await bake(path);
  assert.deepEqual([level, files], [cleanGltf.level, [path, join(dirname(path), "level.bin")]]);
});

test("a broken glTF gives an error that names the cause", async (t) => {
  const fetch = t.mock.method(globalThis, "fetch", () => assert.fail("fetched"));
  for (const [code, message, part, changes] of [
    [
      "notFound",
      /buffer 0, "the rest.bin", is missing/,
      (j) => j.buffers[0],
      { uri: "the%20rest.bin" },
    ],
    [
      "unsupported",
      /is at https:\/\/cdn.invalid\/a.bin; put/,
      (j) => j.buffers[0],
      { uri: "https://cdn.invalid/a.bin" },
    ],
    ["unsupported", /requires ACME_voxels/, (j) => j, { extensionsRequired: ["ACME_voxels"] }],
    ["unsupported", /this is glTF 1.0/, (j) => j.asset, { version: "1.0" }],
    [
      "damaged",
      /"level.bin", has 240 bytes, but the level needs 999/,
      (j) => j.bufferViews[0],
      { byteLength: 999 },
    ],
    ["damaged", /accessor 0 does not fit/, (j) => j.accessors[0], { count: 9 }],
    ["damaged", /node "Café": a triangle names vertex 7 of 7/, (j) => j.accessors[0], { count: 7 }],
    ["damaged", /node "Café" is in the scene twice/, (j) => j.nodes[0], { children: [0] }],
    ["damaged", /names mesh 4, which is missing/, (j) => j.nodes[0], { mesh: 4 }],
    ["damaged", /node "Café": its transform/, (j) => j.nodes[0], { scale: [1, 1] }],
    ["damaged", /node "Café": its transform/, (j) => j.nodes[0], { translation: ["one", 0, 0] }],
    ["damaged", /not valid glTF/, (j) => j.nodes[0], { children: 3 }],
    ["invalidArgument", /no triangles and no marks/, (j) => j.scenes[0], { nodes: [] }],
  ]) {
    const path = saveGltf(NODES, (level) => Object.assign(part(level), changes));
    await assert.rejects(bake(path), { name: "RetickError", code, message });
  }
  assert.equal(fetch.mock.callCount(), 0);
});

test("a GLB that is cut off anywhere is refused", async () => {
  const whole = glb({ json, bin });
  for (let length = 0; length < whole.length; length += 7) {
    await assert.rejects(readLevel(save({ "level.glb": whole.subarray(0, length) })), {
      code: "damaged",
    });
  }
});

test("a broken OBJ gives an error that names the line", async () => {
  for (const [line, message] of [
    ["v 1,5 0 0", /level.obj: line 5: "1,5" is not a number; export with decimal points/],
    ["v 1 nan 0", /line 5: "nan" is not a number/],
    ["v 1 2", /line 5: a vertex needs x, y and z/],
    ["f 1 2", /line 5: a face needs three corners/],
    ["f 0 1 2", /line 5: "0" names no vertex/],
    ["f -5 1 2", /line 5: "-5" names no vertex/],
    ["f 1 2 9", /line 5: it names vertex 9 of 4/],
  ]) {
    await assert.rejects(readLevel(save({ "level.obj": VERTICES + line })), {
      code: "damaged",
      message,
    });
  }
});

test("what is not a level, or not an option, is refused", async () => {
  const path = save({ "level.obj": OBJ });
  await assert.rejects(readLevel(`${path}.glb`), /level.obj.glb: there is no such file/);
  await assert.rejects(readLevel(save({ "level.fbx": "" })), /must be a .glb, .gltf or .obj/);
  await assert.rejects(readLevel(save({ "level.obj": "<html>" })), /not an OBJ model/);
  await assert.rejects(readLevel(save({ "level.glb": "version https://git-lfs" })), /LFS pointer/);
  await assert.rejects(readLevel(path, { scale: 0 }), /scale must be a number above 0/);
  await assert.rejects(readLevel(path, { up: "x" }), /up must be "y" or "z"/);
});
