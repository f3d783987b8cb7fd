// The readers of STL and OBJ, on damaged files. MESH_CASES sets how many are drawn at random.
import assert from "node:assert/strict";
import { test } from "node:test";
import { readMesh } from "../src/mimic/geometry";
import { OBJ, STL, TEXT_STL, TEXTURED_OBJ } from "./meshes";

const SAMPLES = [
  { name: "a.stl", whole: STL, vertices: 3 },
  { name: "text.stl", whole: TEXT_STL, vertices: 3 },
  { name: "a.obj", whole: OBJ, vertices: 12 },
  { name: "textured.obj", whole: TEXTURED_OBJ, vertices: 9 },
];

const positions = (name: string, bytes: Uint8Array) =>
  readMesh(name, Uint8Array.from(bytes).buffer).getAttribute("position");

function isRefusedOrFinite(name: string, bytes: Uint8Array): void {
  try {
    assert.ok(positions(name, bytes).array.every(Number.isFinite));
  } catch (error) {
    assert.match((error as Error).message, /^it (is cut|holds no|has a vertex)/, Buffer.from(bytes).toString("hex"));
  }
}

// The readers tell the console of each line that they pass over.
for (const level of ["warn", "error"] as const) console[level] = () => {};

test("a mesh that is cut or changed anywhere is refused in words, or has finite vertices", () => {
  for (const { name, whole, vertices } of SAMPLES) {
    assert.equal(positions(name, whole).count, vertices);
    for (const at of whole.keys()) {
      isRefusedOrFinite(name, whole.subarray(0, at));
      for (const byte of [0x39, 0xff]) isRefusedOrFinite(name, Uint8Array.from(whole).with(at, byte));
    }
  }
});

test("so is one with pieces repeated, lost or replaced at random", () => {
  let state = 1;
  const below = (n: number): number => {
    state = (state * 48271) % 0x7fffffff;
    return state % n;
  };
  for (let drawn = 0; drawn < Number(process.env.MESH_CASES ?? 500); drawn++) {
    for (const { name, whole } of SAMPLES) {
      let bytes = whole;
      for (let edits = 1 + below(6); edits > 0; edits--) {
        const [at, from] = [below(bytes.length + 1), below(whole.length)];
        const piece = below(2) ? whole.subarray(from, from + below(40)) : Uint8Array.of(below(256));
        bytes = Buffer.concat([bytes.subarray(0, at), piece, bytes.subarray(at + below(4))]);
      }
      isRefusedOrFinite(name, bytes);
    }
  }
});
