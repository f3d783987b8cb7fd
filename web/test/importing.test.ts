import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { zipSync } from "fflate";
import { browserTest, lacksShared, open, serve, shared, staticSite } from "./harness";
import { leaning } from "./policies";
import { alert, card, drop, file, goTo } from "./user";

const zippedRun = (): string =>
  file(
    "run.zip",
    zipSync({
      "run/info/x_t0_s0_session_df_train.csv": Buffer.from("frame,total_reward\n1,2\n2,3\n"),
      "run/model/x_t0_s0/params.safetensors": leaning(),
      "run/model/x_t0_s0/params_best.safetensors": leaning(),
    }),
  );

browserTest("the zip of a run is analysed, evaluated or compared, by the view that it is dropped on", async (t) => {
  const page = await open(t, (await serve(t)).url);
  await drop(page, zippedRun());
  await page.locator("canvas:visible").first().waitFor();
  assert.doesNotMatch(page.url(), /#(evaluate|jobs)/);

  await goTo(page, "Evaluate");
  await drop(page, zippedRun());
  await card(page, "Policy").getByText("run.zip/run/model/x_t0_s0/params_best.safetensors").waitFor();
  await page.getByLabel("Checkpoint", { exact: true }).selectOption("params.safetensors");
  await card(page, "Policy").getByText("run.zip/run/model/x_t0_s0/params.safetensors").waitFor();
  await card(page, "Policy").getByText("CartPole-v1").waitFor();

  await goTo(page, "Jobs");
  await drop(page, zippedRun());
  await page.getByText("2 of 2 chosen").waitFor();
  await card(page, "Checkpoints").getByText("CartPole-v1").nth(1).waitFor();
});

browserTest("a comparison asks for the environment, of dropped and of served models", async (t) => {
  const model = resolve("../core/policy/exchange/testdata/dqn.zip");
  const page = await open(t, (await serve(t, model)).url);
  await goTo(page, "Jobs");
  await page.getByRole("button", { name: "Add the server's 1" }).click();
  await drop(page, file("other.zip", readFileSync(model)));
  await page.getByText("0 of 2 chosen").waitFor();
  await page.getByLabel("Environment", { exact: true }).selectOption("CartPole-v0");
  await page.getByText("2 of 2 chosen").waitFor();
  await page.getByRole("list", { name: "Checkpoints to compare" }).getByText("CartPole-v0").nth(1).waitFor();
});

browserTest(
  "an ONNX model takes its weights from the file beside it",
  async (t) => {
    const model = shared("libraries/onnx-weights-beside/policy.onnx");
    const page = await open(t, await staticSite(t));
    await drop(page, model);
    await alert(page, /policy\.onnx\.data", which must come with it/);
    await drop(page, `${model}.data`);
    await alert(page, /Nothing says which environment/);
    await page.getByLabel("Environment", { exact: true }).selectOption("CartPole-v1");
    await card(page, "Policy").getByText("CartPole-v1, 4-2-2").waitFor();
  },
  lacksShared,
);
