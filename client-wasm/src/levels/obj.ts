// Reads a Wavefront OBJ file: vertices, polygons, objects, groups and the names of materials.
import { boundsOf, centreOf, translation, type Vec3, vec3 } from "./affine.ts";
import { splitSuffixes } from "./marks.ts";
import { triangulate } from "./polygon.ts";
import type { Scene, SceneNode } from "./scene.ts";
import { decodeText, messageOf, type Source } from "./source.ts";
import { gather, transformed } from "./triangles.ts";

const DECIMAL = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;
/** Statements that add nothing to collide with. */
const IGNORED = /^(v[tnp]|[slp]|mg|mtllib|maplib|usemap|lod|bevel|[cd]_interp|(shadow|trace)_obj)$/;

interface Face {
  line: number;
  corners: number[];
  material: string;
}

/** An object, or a group. */
interface Part {
  name: string;
  extras: Record<string, unknown>;
  faces: Face[];
  /** The first vertex written under its name, which places it if it has no face. */
  firstPoint?: number;
}

const isMarked = (part: Part) => Object.keys(part.extras).length > 0;

/** Each statement with the number of its first line. A backslash continues a line. */
function* statements(text: string): Generator<[number, string]> {
  const lines = text.split(/\r\n?|\n/);
  for (let i = 0; i < lines.length; i++) {
    const number = i + 1;
    let line = lines[i].trim();
    // Only a list goes on: a comment or a name may well end in a Windows folder.
    while (/^[vflp]\s/i.test(line) && line.endsWith("\\") && !line.includes("#")) {
      line = `${line.slice(0, -1)} ${lines[++i] ?? ""}`.trim();
    }
    if (line !== "" && !line.startsWith("#")) yield [number, line];
  }
}

class Parser {
  readonly #source: Source;
  readonly #points: number[] = [];
  #object: Part = { name: "", extras: {}, faces: [] };
  #part = this.#object;
  readonly #parts = [this.#object];
  /** The object's groups. Naming one again adds to it. */
  readonly #groups = new Map<string, Part>();
  readonly #unknown = new Map<string, number>();
  #material = "";

  constructor(source: Source) {
    this.#source = source;
  }

  read(line: number, text: string): void {
    const keyword = text.split(/\s/, 1)[0].toLowerCase();
    const rest = text.slice(keyword.length).trim();
    const words = () => rest.split("#", 1)[0].trim().split(/\s+/);
    if (keyword === "v") this.#vertex(line, words());
    else if (keyword === "f") this.#face(line, words());
    else if (keyword === "o") this.#beginObject(line, rest);
    else if (keyword === "g") this.#beginGroup(line, rest);
    else if (keyword === "usemtl") this.#material = rest;
    else if (!IGNORED.test(keyword) && !this.#unknown.has(keyword))
      this.#unknown.set(keyword, line);
  }

  finish(): Scene {
    if (this.#points.length === 0) {
      throw this.#source.error("damaged", "this is not an OBJ model: it has no vertices");
    }
    for (const [keyword, line] of [...this.#unknown].slice(0, 5)) {
      this.#source.warn(`line ${line}: ${JSON.stringify(keyword.slice(0, 20))} is ignored`);
    }
    const nodes = this.#parts
      .filter((part) => part.faces.length > 0 || (isMarked(part) && part.firstPoint !== undefined))
      .map((part, index) => this.#node(part, index));
    return { nodes, vertexCount: this.#points.length / 3 };
  }

  #vertex(line: number, words: string[]): void {
    this.#part.firstPoint ??= this.#points.length / 3;
    if (words.length < 3) throw this.#damaged(line, "a vertex needs x, y and z");
    // A weight or a colour may follow.
    for (const word of words.slice(0, 3)) {
      const value = DECIMAL.test(word) ? Number(word) : Number.NaN;
      if (!Number.isFinite(value)) {
        const hint = word.includes(",") ? "; export with decimal points" : "";
        throw this.#damaged(line, `${JSON.stringify(word)} is not a number${hint}`);
      }
      this.#points.push(value);
    }
  }

  #face(line: number, words: string[]): void {
    if (words.length < 3) throw this.#damaged(line, "a face needs three corners");
    const corners = words.map((word) => {
      const number = /^[+-]?\d+(\/|$)/.test(word) ? Number.parseInt(word, 10) : 0;
      const corner = number < 0 ? this.#points.length / 3 + number : number - 1;
      if (corner < 0) throw this.#damaged(line, `${JSON.stringify(word)} names no vertex`);
      return corner;
    });
    this.#part.faces.push({ line, corners, material: this.#material });
  }

  #beginObject(line: number, name: string): void {
    this.#object = this.#part = this.#named(line, name);
    this.#parts.push(this.#object);
    this.#groups.clear();
  }

  #beginGroup(line: number, name: string): void {
    const group = this.#groups.get(name) ?? this.#named(line, name);
    // Exporters make a group for each material, which must not cut a prop into pieces.
    const inside =
      isMarked(this.#object) && (!isMarked(group) || name.startsWith(this.#object.name));
    this.#part = name === "" || inside ? this.#object : group;
    if (this.#part !== group || this.#groups.has(name)) return;
    this.#groups.set(name, group);
    this.#parts.push(group);
  }

  #named(line: number, name: string): Part {
    try {
      return { ...splitSuffixes(name), faces: [] };
    } catch (error) {
      const message = `line ${line}: node ${JSON.stringify(name)}: ${messageOf(error)}`;
      throw this.#source.error("invalidArgument", message);
    }
  }

  /** OBJ has no transforms, so a node's origin is the centre of its bounds. */
  #node({ name, extras, faces, firstPoint = 0 }: Part, index: number): SceneNode {
    const point = (corner: number): Vec3 => vec3((i) => this.#points[3 * corner + i]);
    if (faces.length === 0) return { name, index, extras, world: translation(point(firstPoint)) };

    const count = this.#points.length / 3;
    const indices: number[] = [];
    const materials: string[] = [];
    for (const { line, corners, material } of faces) {
      const stray = corners.find((corner) => corner >= count);
      if (stray !== undefined)
        throw this.#damaged(line, `it names vertex ${stray + 1} of ${count}`);
      const order = corners.length === 3 ? [0, 1, 2] : triangulate(corners.map(point));
      for (const corner of order) indices.push(corners[corner]);
      while (3 * materials.length < indices.length) materials.push(material);
    }
    const placed = gather(this.#points, indices, materials);
    const centre = centreOf(boundsOf([placed.vertices]));
    const triangles = transformed(placed, translation(vec3((i) => -centre[i])));
    return { name, index, extras, world: translation(centre), triangles };
  }

  #damaged(line: number, message: string): Error {
    return this.#source.error("damaged", `line ${line}: ${message}`);
  }
}

export function readObj(source: Source, bytes: Uint8Array): Scene {
  const parser = new Parser(source);
  for (const [line, text] of statements(decodeText(bytes))) parser.read(line, text);
  return parser.finish();
}
