// Writes CleanRL runs as TensorBoard event files. Each folder is made once and kept.
import { existsSync, linkSync, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

export const TAG = "charts/episodic_return";
export const STRIDE = 100;
const TASKS = ["Ant-v4", "HalfCheetah-v4", "Hopper-v4", "Humanoid-v4", "Walker2d-v4"];
const ALGORITHMS = ["a2c", "ppo", "sac", "td3"];
const DISTINCT = 200;
const EVENTS = "events.out.tfevents.1700000000.host";

const CASTAGNOLI = Uint32Array.from({ length: 256 }, (_, crc) => {
  for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0x82f63b78 : 0);
  return crc;
});

function maskedChecksum(bytes, from, to) {
  let crc = -1;
  for (let i = from; i < to; i++) crc = CASTAGNOLI[(crc ^ bytes[i]) & 255] ^ (crc >>> 8);
  return (((~crc >>> 15) | (~crc << 17)) + 0xa282ead8) >>> 0;
}

/** A noisy learning curve, with one event for each point. */
function events(run, points) {
  let state = run + 1;
  const noise = () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32 - 0.5;
  };
  const ceiling = 1000 * (2 + (run % ALGORITHMS.length) + (run % TASKS.length)) * (1 + 0.3 * (noise(), noise()));
  // An Event's summary holds one value, with a tag and then a simple_value.
  const summary = Buffer.from([0x2a, TAG.length + 9, 0x0a, TAG.length + 7, 0x0a, TAG.length, ...Buffer.from(TAG), 0x15]);
  const file = Buffer.alloc(80 * points);
  let at = 0;
  for (let i = 1; i <= points; i++) {
    const start = at + 12;
    let end = file.writeDoubleLE(1.7e9 + i, file.writeUInt8(0x09, start));
    file[end++] = 0x10;
    for (let step = STRIDE * i; step > 0; step >>>= 7) file[end++] = (step & 127) | (step > 127 ? 128 : 0);
    end += summary.copy(file, end);
    end = file.writeFloatLE(ceiling * (1 - Math.exp((-4 * i) / points)) + 900 * noise(), end);
    file.writeUInt32LE(end - start, at);
    file.writeUInt32LE(maskedChecksum(file, at, at + 8), at + 8);
    at = file.writeUInt32LE(maskedChecksum(file, start, end), end);
  }
  return file.subarray(0, at);
}

/** Past 200 runs the files are links to the first, which saves only disk: each is read and kept apart. */
export function logs(root, runs, points) {
  const folder = join(root, `${runs}x${points}`);
  if (existsSync(folder)) return folder;
  const partial = `${folder}.partial`;
  rmSync(partial, { recursive: true, force: true });
  const place = (run) => {
    const seed = Math.floor(run / (TASKS.length * ALGORITHMS.length));
    return join(partial, `${TASKS[run % TASKS.length]}__${ALGORITHMS[run % ALGORITHMS.length]}__${seed}__1700000000`);
  };
  for (let run = 0; run < runs; run++) {
    mkdirSync(place(run), { recursive: true });
    if (run < DISTINCT) writeFileSync(join(place(run), EVENTS), events(run, points));
    else linkSync(join(place(run % DISTINCT), EVENTS), join(place(run), EVENTS));
  }
  renameSync(partial, folder);
  return folder;
}
