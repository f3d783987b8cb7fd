// Packs a module for the network. Static hosts may compress nothing, so it ships gzipped.
import { gzipSync } from "node:zlib";

const DATA_SECTION = 11;
const [I32_CONST, END] = [0x41, 0x0b];

/** LEB128 in five bytes, which holds any size, and any address below 2³¹ as a signed number too. */
const padded = (n) => [0, 7, 14, 21, 28].map((shift) => ((n >>> shift) & 127) | (shift < 28 ? 128 : 0));

/**
 * Go's linker leaves out runs of zeros by cutting the data into up to 100,000 segments. Their addresses do not compress
 * and the zeros do, so one segment makes the download about a tenth smaller. The memory starts out the same.
 */
function joinData(module) {
  let at = 8;
  const number = () => {
    let n = 0;
    for (let shift = 0; ; shift += 7) {
      n += (module[at] & 127) * 2 ** shift;
      if (module[at++] < 128) return n;
    }
  };
  const expect = (...bytes) => {
    if (bytes.some((byte) => module[at++] !== byte))
      throw new Error("the data section is not as Go's linker writes it");
  };
  while (at < module.length && module[at] !== DATA_SECTION) {
    at++;
    const size = number();
    at += size;
  }
  const before = module.subarray(0, at);
  expect(DATA_SECTION);
  number();
  const segments = Array.from({ length: number() }, () => {
    expect(0, I32_CONST);
    const address = number();
    expect(END);
    const size = number();
    at += size;
    return { address, bytes: module.subarray(at - size, at) };
  });
  const [first, last] = [segments[0], segments.at(-1)];
  const data = Buffer.alloc(last.address + last.bytes.length - first.address);
  for (const { address, bytes } of segments) data.set(bytes, address - first.address);
  const head = [1, 0, I32_CONST, ...padded(first.address), END, ...padded(data.length)];
  const section = Buffer.from([DATA_SECTION, ...padded(head.length + data.length), ...head]);
  return Buffer.concat([before, section, data, module.subarray(at)]);
}

export const packWasm = (module) => gzipSync(joinData(module));
