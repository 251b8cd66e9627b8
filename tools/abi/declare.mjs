// The vocabulary of an ABI declaration (*.abi.mjs). README.md beside this file shows its use.

/**
 * `cpp` is the C++ type that a parameter is converted to, looked up from namespace retick.
 * @typedef {{name: string, cpp: string, doc?: string}} Named
 * @typedef {Named & {kind: "scalar", c: string, size: number, store: string,
 *   range?: [number, number], base?: Scalar}} Scalar
 * @typedef {Named & {kind: "enum", values: Record<string, number>}} Enum
 * @typedef {Named & {kind: "handle", owned: boolean}} Handle
 * @typedef {Named & {kind: "tuple", element: Type, members: string[]}} Tuple
 * @typedef {Named & {kind: "struct", fields: Field[], input: boolean, output: boolean,
 *   standIn?: boolean, tag?: string}} Struct
 * @typedef {Named & {kind: "union", cases: Struct[]}} Union
 * @typedef {Named & {kind: "list", element: Type, as: "list" | "text" | "bytes" | "view"}} List
 * @typedef {Named & {kind: "optional", element: Type}} Optional
 * @typedef {Named & {kind: "callback", element: Type}} Callback
 * @typedef {Scalar | Enum | Handle | Tuple | Struct | Union | List | Optional | Callback} Type
 * @typedef {{name: string, type: Type, doc?: string, required?: boolean}} Field
 * @typedef {Record<string, Type | Omit<Field, "name">>} Fields
 */

/**
 * @typedef {object} Entry
 * @property {string} [doc]
 * @property {Record<string, Type>} [params]
 * @property {Type} [returns] The value, which C++ may give bare or in a Result.
 * @property {boolean} [fills] C++ takes a vector to fill as its last argument.
 * @property {boolean} [static] Takes no handle.
 * @property {string} [cpp] An expression over `self` and the parameters, in place of the call to
 *   the C++ function of the same name.
 *
 * @typedef {Entry & {name: string, owner?: Handle}} Fn
 *
 * @typedef {object} Declaration
 * @property {string} name The C header is "retick/NAME.h".
 * @property {string} doc
 * @property {string} typescript Where the binding is written, from the repository's root.
 * @property {string[]} includes The C++ headers of the glue.
 * @property {Declaration[]} [imports] The declarations whose types this one uses.
 * @property {Type[]} [types] Types to declare although no function here uses them.
 * @property {Fn[]} [functions]
 */

/** @type {(name: string, c: string, size: number, range?: [number, number]) => Scalar} */
const scalar = (name, c, size, range) => {
  return { kind: "scalar", name, c, cpp: c, size, store: name, range };
};

export const bool = scalar("Bool", "bool", 1);
export const u8 = scalar("U8", "uint8_t", 1, [0, 2 ** 8 - 1]);
export const u16 = scalar("U16", "uint16_t", 2, [0, 2 ** 16 - 1]);
export const u32 = scalar("U32", "uint32_t", 4, [0, 2 ** 32 - 1]);
export const i32 = scalar("I32", "int32_t", 4, [-(2 ** 31), 2 ** 31 - 1]);
/** A bigint in JavaScript, so every use allocates. */
export const u64 = scalar("U64", "uint64_t", 8);
export const f32 = scalar("F32", "float", 4);
export const f64 = scalar("F64", "double", 8);
/** A whole number below 2^53, carried in a double so that it is a plain JavaScript number. */
export const u53 = { ...scalar("U53", "retick_u53", 8), cpp: "uint64_t", store: "F64" };

/**
 * The same type, converted to another C++ type.
 * @type {<T extends Type>(type: T, cpp: string) => T}
 */
export const as = (type, cpp) => ({ ...type, cpp });

/**
 * A number that TypeScript will not mix up with other numbers.
 * @type {(name: string, base: Scalar, doc?: string) => Scalar}
 */
export const id = (name, base, doc) => ({ ...base, name, cpp: name, base, doc });

/**
 * One byte in C and a string in TypeScript. The keys are the C++ enumerators.
 * @type {(name: string, values: Record<string, number>, doc?: string) => Enum}
 */
export const enumeration = (name, values, doc) => ({ kind: "enum", name, cpp: name, values, doc });

/**
 * A pointer to a C++ object. A function that returns the object by value or in a unique_ptr gives
 * it to the caller, who passes it to the generated `destroy`; a reference or pointer is only lent.
 * @type {(name: string, doc?: string, options?: {owned?: boolean}) => Handle}
 */
export const handle = (name, doc, { owned = true } = {}) => {
  return { kind: "handle", name, cpp: name, doc, owned };
};

/**
 * An array in TypeScript. A tuple of numbers is passed to C as separate arguments.
 * @type {(name: string, element: Type, members: string[], doc?: string) => Tuple}
 */
export const tuple = (name, element, members, doc) => {
  return { kind: "tuple", name, cpp: name, element, members, doc };
};

/** @type {(input: boolean, output: boolean) => (name: string, fields: Fields, doc?: string) => Struct} */
const structOf = (input, output) => (name, fields, doc) => {
  const named = Object.entries(fields).map(([name, field]) =>
    "kind" in field ? { name, type: field } : { name, ...field },
  );
  return { kind: "struct", name, cpp: name, fields: named, input, output, doc };
};

/** A struct that is only passed in. A field that is left out keeps its C++ default. */
export const input = structOf(true, false);
/** A struct that is only returned. */
export const output = structOf(false, true);
/** A struct that goes both ways. TypeScript calls its input form NAMEInit. */
export const struct = structOf(true, true);

/** A field with a comment. @type {(type: Type, doc: string) => Omit<Field, "name">} */
export const field = (type, doc) => ({ type, doc });
/** A field that TypeScript must give. @type {(type: Type, doc?: string) => Omit<Field, "name">} */
export const required = (type, doc) => ({ type, doc, required: true });

/**
 * A std::variant of std::monostate and the cases, in order. TypeScript tells them apart by `type`,
 * which is a case's `tag` or else its name.
 * @type {(name: string, cases: Struct[], doc?: string) => Union}
 */
export const union = (name, cases, doc) => ({ kind: "union", name, cpp: name, cases, doc });

/**
 * A union's case whose C++ type is not plain data. `cpp` is a struct that stands in for it, with
 * `static cpp of(value)` and `Result<value> resolve() const`.
 * @type {(type: Struct, cpp: string) => Struct}
 */
export const standIn = (type, cpp) => ({ ...type, cpp, standIn: true });

/** @type {(element: Type) => List} */
export const list = (element) => {
  const cpp = `std::vector<${element.cpp}>`;
  return { kind: "list", name: `${element.name}List`, cpp, element, as: "list" };
};

/**
 * Numbers that are returned as a typed array over wasm memory, which lasts until the next call.
 * @type {(element: Scalar) => List}
 */
export const view = (element) => ({ ...list(element), as: "view" });

/** A Uint8Array. As a parameter it is a ByteView; `as(bytes, "Bytes")` gives a copy. @type {List} */
export const bytes = { ...list(u8), name: "Bytes", cpp: "ByteView", as: "bytes" };

/** UTF-8, with no terminator. @type {List} */
export const string = {
  ...list(scalar("Char", "char", 1)),
  name: "String",
  cpp: "std::string",
  as: "text",
};

/** @type {(element: Type) => Optional} */
export const optional = (element) => {
  const cpp = `std::optional<${element.cpp}>`;
  return { kind: "optional", name: `Optional${element.name}`, cpp, element };
};

/**
 * A function of the caller's that takes one value and may fail.
 * @type {(element: Type) => Callback}
 */
export const callback = (element) => {
  const cpp = `std::function<Status(const ${element.cpp}&)>`;
  return { kind: "callback", name: `${element.name}Callback`, cpp, element };
};

/** Free functions, by their C++ names. @type {(entries: Record<string, Entry>) => Fn[]} */
export const functions = (entries) =>
  Object.entries(entries).map(([name, entry]) => ({ ...entry, name, static: true }));

/** The functions of a handle. @type {(owner: Handle, entries: Record<string, Entry>) => Fn[]} */
export const methods = (owner, entries) =>
  Object.entries(entries).map(([name, entry]) => ({ ...entry, name, owner }));
