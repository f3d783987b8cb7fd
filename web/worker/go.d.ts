/** Go's wasm_exec.js, which build.mjs finds in the toolchain. It defines the class below. */
declare module "go-glue";

declare class Go {
  importObject: WebAssembly.Imports;
  run(instance: WebAssembly.Instance): Promise<void>;
}
