// The TypeScript that moves one value in or out of wasm memory. `rt` is the Runtime.
import { camel, cName, layoutOf } from "./model.mjs";

/** @import { Scalar, Type } from "./declare.mjs" */

/** @type {Record<string, string>} */
const TYPED_ARRAYS = {
  U8: "Uint8Array",
  U16: "Uint16Array",
  U32: "Uint32Array",
  I32: "Int32Array",
  F32: "Float32Array",
  F64: "Float64Array",
};

/** @type {(at: string, offset: number) => string} */
export const plus = (at, offset) => (offset ? `${at} + ${offset}` : at);

export class Marshal {
  /** @param {(type: Type, symbol: string) => string} qualify Names a symbol that a type defines. */
  constructor(qualify) {
    this.qualify = qualify;
  }

  /** @param {Type} type @param {"in" | "out"} way @returns {string} */
  typeName(type, way) {
    const given = way === "in";
    switch (type.kind) {
      case "scalar":
        if (type.base) return this.qualify(type, type.name);
        if (type.store === "U64") return given ? "bigint | number" : "bigint";
        return type.store === "Bool" ? "boolean" : "number";
      case "handle":
        return this.qualify(type, `${type.name}Handle`);
      case "list":
        if (type.as === "text") return "string";
        if (type.as === "bytes") return given ? "Uint8Array" : "Uint8Array<ArrayBuffer>";
        if (given) return `ArrayLike<${this.typeName(type.element, way)}>`;
        if (type.as === "view") return TYPED_ARRAYS[/** @type {Scalar} */ (type.element).store];
        return `Array<${this.typeName(type.element, way)}>`;
      case "optional":
        return `${this.typeName(type.element, way)} | undefined`;
      case "callback":
        return `(value: ${this.typeName(type.element, "out")}) => void`;
      case "tuple":
        return given
          ? `ArrayLike<${this.typeName(type.element, way)}>`
          : this.qualify(type, type.name);
      case "union":
        return `${this.qualify(type, given ? `${type.name}Init` : type.name)} | undefined`;
      case "struct":
        return this.qualify(type, given && type.output ? `${type.name}Init` : type.name);
      default:
        return this.qualify(type, type.name);
    }
  }

  /** An expression for the value at an address. @param {Type} type @param {string} at @returns {string} */
  read(type, at) {
    switch (type.kind) {
      case "scalar":
        return `rt.get${type.store}(${at})${type.base ? ` as ${this.typeName(type, "out")}` : ""}`;
      case "enum":
        return `check.nameOf(${this.qualify(type, `${camel(type.name)}Values`)}, rt.getU8(${at}))`;
      case "handle":
        return `rt.getU32(${at}) as ${this.typeName(type, "out")}`;
      case "list": {
        if (type.as === "text") return `rt.getString(${at})`;
        if (type.as === "bytes") return `rt.getView(${at}, Uint8Array).slice()`;
        if (type.as === "view") return `rt.getView(${at}, ${this.typeName(type, "out")})`;
        const { size } = layoutOf(type.element);
        return `rt.getList(${at}, ${size}, (at) => (${this.read(type.element, "at")}))`;
      }
      case "optional": {
        const value = this.read(type.element, plus(at, layoutOf(type).offsets[1]));
        return `(rt.getBool(${at}) ? (${value}) : undefined)`;
      }
      default:
        return `${this.qualify(type, `read${type.name}`)}(rt, ${at})`;
    }
  }

  /** A number, enum or handle as wasm takes it, checked. @param {Type} type @param {string} value @param {string} label */
  checked(type, value, label) {
    if (type.kind === "enum") {
      return `check.numberOf(${this.qualify(type, `${camel(type.name)}Values`)}, ${value}, "${label}")`;
    }
    if (type.kind !== "scalar") return value;
    if (type.range) return `check.whole(${value}, ${type.range.join(", ")}, "${label}")`;
    if (type.store === "U64") return `check.u64(${value}, "${label}")`;
    return `check.${type.store === "Bool" ? "flag" : "real"}(${value}, "${label}")`;
  }

  /**
   * Statements that store a value over the defaults that are at an address.
   * @param {Type} type @param {string} at @param {string} value @param {string} label Names it in errors.
   * @returns {string}
   */
  write(type, at, value, label) {
    switch (type.kind) {
      case "scalar":
      case "enum":
      case "handle": {
        const store = type.kind === "scalar" ? type.store : type.kind === "enum" ? "U8" : "U32";
        return `rt.set${store}(${at}, ${this.checked(type, value, label)});`;
      }
      case "list": {
        if (type.as === "text") return `rt.setString(${at}, ${value}, "${label}");`;
        if (type.as === "bytes") return `rt.setBytes(${at}, ${value}, "${label}");`;
        const each = this.writeFresh(type.element, "at", "item", label);
        const { size } = layoutOf(type.element);
        const oneByOne = `rt.setList(${at}, ${size}, ${value}, "${label}", (at, item) => { ${each} });`;
        // The elements of the matching typed array need no check.
        const array = type.element.kind === "scalar" && TYPED_ARRAYS[type.element.store];
        if (!array) return oneByOne;
        return `if (${value} instanceof ${array}) rt.setArray(${at}, ${value}); else ${oneByOne}`;
      }
      case "optional": {
        const some = this.writeFresh(
          type.element,
          plus(at, layoutOf(type).offsets[1]),
          value,
          label,
        );
        return `rt.setBool(${at}, 0); if (${value} !== undefined) { rt.setBool(${at}, 1); ${some} }`;
      }
      case "callback":
        return `rt.setCallback(${at}, ${value}, "${label}", (at) => (${this.read(type.element, "at")}));`;
      default:
        return `${this.qualify(type, `write${type.name}`)}(rt, ${at}, ${value}, "${label}");`;
    }
  }

  /** The same, where the memory holds nothing yet. @type {Marshal["write"]} */
  writeFresh(type, at, value, label) {
    const write = this.write(type, at, value, label);
    if (type.kind !== "struct") return write;
    return `(rt.exports as ${this.qualify(type, "Exports")}).${cName(type)}_init(${at}); ${write}`;
  }
}
