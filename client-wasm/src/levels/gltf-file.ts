// Opens a glTF or GLB file: its JSON, and its meshes decoded by glTF-Transform.
import { type Document, type GLTF, Logger, NodeIO } from "@gltf-transform/core";
import { EXTMeshoptCompression, KHRDracoMeshCompression } from "@gltf-transform/extensions";
import draco from "draco3dgltf";
import { MeshoptDecoder } from "meshoptimizer/decoder";
import { decodeText, messageOf, type Source } from "./source.ts";

const DRACO = "KHR_draco_mesh_compression";
const MESHOPT = "EXT_meshopt_compression";
export const INSTANCING = "EXT_mesh_gpu_instancing";

const UNDERSTOOD = [
  DRACO,
  MESHOPT,
  INSTANCING,
  "KHR_meshopt_compression",
  "KHR_mesh_quantization",
  "KHR_mesh_primitive_restart",
];
/** Extensions that only change how a level looks. */
const COSMETIC = /^(KHR|EXT|MSFT)_(materials|texture|lights|xmp|animation|node_visibility)(_|$)/;

const COMPONENT_BYTES: Record<number, number> = {
  5120: 1,
  5121: 1,
  5122: 2,
  5123: 2,
  5125: 4,
  5126: 4,
};
const COMPONENTS = { SCALAR: 1, VEC2: 2, VEC3: 3, VEC4: 4, MAT2: 4, MAT3: 9, MAT4: 16 };
/** Far more than a mesh may have, and little enough to allocate. */
const MAX_ELEMENTS = 1 << 25;

type Range = { buffer: number; byteOffset?: number; byteLength: number };
type Buffers = (Uint8Array<ArrayBuffer> | undefined)[];

/** A GLB is a 12-byte header and then chunks: a length, a type and the data. */
function splitGlb(source: Source, bytes: Uint8Array): { text: Uint8Array; binary?: Uint8Array } {
  if (String.fromCharCode(...bytes.subarray(0, 4)) !== "glTF") return { text: bytes };
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const cutOff = () => source.error("damaged", `the file is cut off at byte ${bytes.length}`);
  if (bytes.length < 20) throw cutOff();
  const version = view.getUint32(4, true);
  if (version !== 2) throw source.error("unsupported", `this is glTF ${version}; export glTF 2`);
  const chunk = (start: number) => {
    const end = start + 8 > bytes.length ? Infinity : start + 8 + view.getUint32(start, true);
    if (end > bytes.length) throw cutOff();
    return bytes.subarray(start + 8, end);
  };
  const text = chunk(12);
  const next = 20 + text.length;
  return { text, binary: next < view.getUint32(8, true) ? chunk(next) : undefined };
}

function parse(source: Source, text: Uint8Array): GLTF.IGLTF {
  let json: GLTF.IGLTF;
  try {
    json = JSON.parse(decodeText(text).replace(/\0{1,3}$/, ""));
  } catch (error) {
    throw source.error("damaged", `this is not glTF: ${messageOf(error)}`, error);
  }
  const version = json?.asset?.version;
  if (version === undefined) throw source.error("damaged", "this is not glTF: it has no version");
  if (!/^2(\.|$)/.test(version)) {
    throw source.error("unsupported", `this is glTF ${version}; export glTF 2`);
  }
  const unknown = json.extensionsRequired?.filter(
    (name) => !UNDERSTOOD.includes(name) && !COSMETIC.test(name),
  );
  if (unknown?.length) {
    throw source.error("unsupported", `it requires ${unknown.join(", ")}; export it without`);
  }
  return json;
}

/** The ratified extension differs from the older one only in what the decoder itself handles. */
const meshoptOf = ({ extensions }: GLTF.IProperty) =>
  (extensions?.KHR_meshopt_compression ?? extensions?.[MESHOPT]) as Range | undefined;

/** Where a view's bytes really are. A compressed view's own buffer is a stand-in. */
const storedRange = (view: GLTF.IBufferView): Range => meshoptOf(view) ?? view;

async function loadBuffer(
  source: Source,
  index: number,
  uri: string | undefined,
  glb?: Uint8Array,
) {
  if (uri === undefined) {
    if (glb && index === 0) return glb;
    throw source.error("damaged", `buffer ${index} is missing: it names no file`);
  }
  if (/^data:/i.test(uri)) return Buffer.from(uri.slice(uri.indexOf(",") + 1), "base64");
  return source.readNamed(uri, `buffer ${index}`);
}

async function loadBuffers(source: Source, json: GLTF.IGLTF, glb?: Uint8Array): Promise<Buffers> {
  const buffers: Buffers = [];
  for (const [index, view] of (json.bufferViews ?? []).entries()) {
    const { buffer, byteOffset = 0, byteLength } = storedRange(view);
    const def = json.buffers?.[buffer];
    if (!def)
      throw source.error("damaged", `view ${index} names buffer ${buffer}, which is missing`);
    buffers[buffer] ??= new Uint8Array(await loadBuffer(source, buffer, def.uri, glb));
    const [has, needs] = [buffers[buffer].length, byteOffset + byteLength];
    if (!(byteOffset >= 0 && needs <= has)) {
      const name = def.uri && !/^data:/i.test(def.uri) ? `, "${def.uri}",` : "";
      const message = `buffer ${buffer}${name} has ${has} bytes, but the level needs ${needs}`;
      throw source.error("damaged", message);
    }
  }
  return buffers;
}

/** glTF-Transform would read on into whatever follows a view, and give garbled triangles. */
function checkAccessors(source: Source, { accessors = [], bufferViews = [] }: GLTF.IGLTF): void {
  const fits = (part: Omit<GLTF.IAccessor, "sparse">) => {
    const { bufferView, byteOffset = 0, count } = part;
    const size = COMPONENT_BYTES[part.componentType] * COMPONENTS[part.type];
    if (!(size > 0 && Number.isInteger(count) && count >= 0 && count <= MAX_ELEMENTS)) return false;
    if (bufferView === undefined) return true;
    const view = bufferViews[bufferView];
    const end = byteOffset + (count - 1) * (view?.byteStride ?? size) + size;
    return byteOffset >= 0 && end <= view?.byteLength;
  };
  for (const [index, accessor] of accessors.entries()) {
    const parts = [accessor];
    if (accessor.sparse) {
      const { count, indices, values } = accessor.sparse;
      // Left out, these would be taken from the accessor.
      indices.byteOffset ??= 0;
      values.byteOffset ??= 0;
      parts.push({ ...indices, count, type: "SCALAR" }, { ...accessor, ...values, count });
    }
    if (!parts.every(fits))
      throw source.error("damaged", `accessor ${index} does not fit its data`);
  }
}

/** A Draco primitive always decodes to a list of indexed triangles, whatever it declares. */
function normaliseDraco({ meshes = [], accessors = [] }: GLTF.IGLTF): boolean {
  const compressed = meshes.flatMap((mesh) => mesh.primitives).filter((p) => p.extensions?.[DRACO]);
  for (const primitive of compressed) {
    primitive.mode = 4;
    primitive.indices ??= accessors.push({ componentType: 5125, type: "SCALAR", count: 0 }) - 1;
  }
  return compressed.length > 0;
}

/** Hands over only the geometry, so that no fault in a texture or an animation can matter. */
async function decode(json: GLTF.IGLTF, buffers: Buffers): Promise<Document> {
  const io = new NodeIO()
    .setLogger(new Logger(Logger.Verbosity.SILENT))
    .registerExtensions([EXTMeshoptCompression, KHRDracoMeshCompression]);
  const extensionsUsed: string[] = [];
  if (normaliseDraco(json)) {
    extensionsUsed.push(DRACO);
    io.registerDependencies({ "draco3d.decoder": await draco.createDecoderModule() });
  }
  if (json.bufferViews?.some(meshoptOf)) {
    extensionsUsed.push(MESHOPT);
    await MeshoptDecoder.ready;
    io.registerDependencies({ "meshopt.decoder": MeshoptDecoder });
  }
  return io.readJSON({
    json: {
      asset: { version: "2.0" },
      extensionsUsed,
      buffers: json.buffers?.map(({ byteLength }, i) => ({ byteLength, uri: `${i}` })),
      bufferViews: json.bufferViews?.map((view) => ({
        ...view,
        extensions: { [MESHOPT]: meshoptOf(view) },
      })),
      accessors: json.accessors,
      meshes: json.meshes?.map(({ primitives }) => ({
        primitives: primitives.filter((p) => p.extensions?.[DRACO]).map(({ material, ...p }) => p),
      })),
    },
    resources: Object.fromEntries(buffers.flatMap((bytes, i) => (bytes ? [[i, bytes]] : []))),
  });
}

/** The document's accessors are in the order of the JSON's. */
export async function openGltf(source: Source, bytes: Uint8Array) {
  const { text, binary } = splitGlb(source, bytes);
  const json = parse(source, text);
  const buffers = await loadBuffers(source, json, binary);
  checkAccessors(source, json);
  const document = await decode(json, buffers).catch((error) => {
    const compression = json.extensionsUsed?.filter((name) => name.endsWith("_compression"));
    const what = compression?.join(" or ") || "mesh";
    throw source.error("damaged", `its ${what} data is damaged: ${messageOf(error)}`, error);
  });
  return { json, accessors: document.getRoot().listAccessors() };
}
