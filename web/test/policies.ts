/**
 * A small network that mostly pushes the way that the pole leans, so that its returns differ from episode to episode.
 * With more damping it also heeds how fast the pole turns, and lasts longer.
 */
export function leaning(damping = 0, env = "CartPole-v1"): Buffer {
  const noise = (length: number): number[] => Array.from({ length }, (_, i) => Math.sin(i * i) / 50);
  const weights = [0, 0, 20, damping, ...noise(28), ...noise(8), -2, ...noise(7), 2, ...noise(7), 0, 0];
  const header = JSON.stringify({
    __metadata__: { format: "rollscope-policy", version: "1", env, head: "categorical", activation: "tanh" },
    "layers.0.weight": { dtype: "F32", shape: [8, 4], data_offsets: [0, 128] },
    "layers.0.bias": { dtype: "F32", shape: [8], data_offsets: [128, 160] },
    "layers.1.weight": { dtype: "F32", shape: [2, 8], data_offsets: [160, 224] },
    "layers.1.bias": { dtype: "F32", shape: [2], data_offsets: [224, 232] },
  });
  const length = Buffer.alloc(8);
  length.writeUInt32LE(header.length);
  return Buffer.concat([length, Buffer.from(header), Buffer.from(Float32Array.from(weights).buffer)]);
}
