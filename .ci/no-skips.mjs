// Prints the output of `make test GO_TEST_FLAGS=-json` in its usual form, and fails if a test was skipped
// for any reason but missing hardware.
import { createInterface } from "node:readline";

const logs = new Map();
const refused = [];

function goEvent({ Action, Package, Test, Output = "" }) {
  if (!Test) {
    if (Output !== "PASS\n") process.stdout.write(Output);
    return;
  }
  const name = `${Package} ${Test}`;
  const log = (logs.get(name) ?? "") + Output;
  logs.set(name, log);
  if (Action === "fail") process.stdout.write(log);
  if (Action === "skip") {
    const reason = [...log.matchAll(/^\s+\S+\.go:\d+: (.*)/gm)].at(-1)?.[1] ?? "no reason given";
    if (reason.startsWith("needs hardware:")) console.log(`skipped ${name}: ${reason}`);
    else refused.push(`${name}: ${reason}`);
  }
  if (["pass", "fail", "skip"].includes(Action)) logs.delete(name);
}

for await (const line of createInterface({ input: process.stdin })) {
  if (line.startsWith('{"')) {
    goEvent(JSON.parse(line));
    continue;
  }
  console.log(line);
  // Node's reporter marks a skipped test with this sign, and puts the reason after a hash.
  if (/^\s*﹣ /.test(line) && !line.includes("# needs hardware:")) refused.push(line.trim());
}

// A test that never ended, through a crash or a time-out, has the explanation in its log.
for (const log of logs.values()) process.stdout.write(log);
if (refused.length > 0) {
  console.log(`\nThese tests must not be skipped here:\n${refused.join("\n")}`);
  process.exitCode = 1;
}
