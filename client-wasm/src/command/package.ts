// Where this package and its parts are.
import { readFileSync } from "node:fs";
import { join } from "node:path";

export const DIST = join(import.meta.dirname, "..");
export const PACKAGE = join(DIST, "../..");
export const TEMPLATE = join(DIST, "../template");

export const manifest: { version: string; devDependencies: Record<string, string> } = JSON.parse(
  readFileSync(join(PACKAGE, "package.json"), "utf8"),
);
