import assert from "node:assert/strict";
import { test } from "node:test";
import { type Contents, destinationOf } from "../src/destination";

const views = ["analyse", "train", "mimic", "evaluate", "jobs"] as const;

/** Where a drop goes from each of `views`. */
const from = (contents: Partial<Contents>, policyOpen = false): string =>
  views
    .map((view) =>
      destinationOf(
        { folders: false, companion: false, policies: 0, motions: false, robot: false, ...contents },
        { view, policyOpen },
      ),
    )
    .join(" ");

test("dropped files go where the view and their contents say", () => {
  assert.equal(from({ folders: true }), "logs logs logs logs logs");
  assert.equal(from({ only: "spec.YAML" }), "logs spec logs logs logs");
  assert.equal(from({ folders: true, robot: true }), "robot robot robot robot robot");
  assert.equal(from({ only: "walk.json", motions: true }), "motions motions motions motions motions");
  assert.equal(from({ only: "model.zip", policies: 1 }), "policy policy policy policy checkpoints");
  assert.equal(from({ policies: 2 }), "checkpoints checkpoints checkpoints checkpoints checkpoints");
  assert.equal(from({ only: "run.zip", policies: 2 }), "checkpoints checkpoints checkpoints policy checkpoints");
  assert.equal(from({ only: "vecnormalize.pkl", companion: true }), "logs logs logs logs logs");
  assert.equal(from({ only: "vecnormalize.pkl", companion: true }, true), "logs logs logs policy logs");
});
