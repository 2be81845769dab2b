// What wasm-bindgen makes of wasm/lib.rs. Both functions throw the library's message as a string.

export default function initialise(options: {
  module_or_path: WebAssembly.Module;
}): Promise<unknown>;
export function call(puzzle: string, request: string): string;
export function load(bytes: Uint8Array): string | undefined;
