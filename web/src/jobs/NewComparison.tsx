import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { type EnvArgs, isRobotEnv, ROBOT_EPISODES } from "../envs/environments";
import { KeywordFields } from "../envs/KeywordFields";
import { EpisodeFields, readSettings } from "../evaluate/EpisodeFields";
import { policyWorker } from "../evaluate/exchange";
import { MIMIC_ENV } from "../policy";
import { isOffered } from "../protocol/offered";
import type { ServerPeer } from "../protocol/server";
import { Button } from "../ui/controls";
import { count, duration, plural } from "../ui/format";
import { Card, Figures, Meter, Notice } from "../ui/parts";
import type { Candidate } from "./messages";
import { BROWSER, useRunOn } from "./RunOn";
import { submit, useRequest } from "./requests";
import type { BrowserRace, Rules } from "./useBrowserRace";
import { type Entry, MAX_POLICIES } from "./useSelection";
import { useSubmit } from "./useSubmit";
import { commonFolder } from "./words";

const ESTIMATE_AFTER_MS = 200;
const BROWSER_EPISODES = 10_000;

const readRules = (form: HTMLFormElement, env_args?: EnvArgs): Rules => ({
  settings: { ...readSettings(form), env_args },
  race: new FormData(form).has("race"),
});

function titleOf(policies: Candidate[]): string {
  const { name = "", env = "" } = policies[0] ?? {};
  if (policies.length === 1) return name;
  const folder = commonFolder(policies)
    .split("/")
    .findLast((part) => !/^(models?|checkpoints?|snapshots?|)$/i.test(part));
  return `${plural(policies.length, "checkpoint")} of ${folder || env}`;
}

interface Props {
  server: ServerPeer;
  entries: Entry[];
  visible: boolean;
  inBrowser: BrowserRace;
}

/** The settings of a new comparison, with what it will cost. */
export function NewComparison({ server, entries, visible, inBrowser }: Props): JSX.Element {
  const chosen = entries.filter((entry) => entry.chosen);
  const policies = chosen.flatMap(({ candidate }) => candidate ?? []);
  const envs = [...new Set(policies.map(({ env }) => env))];
  const mimics = envs[0] === MIMIC_ENV;
  const robot = envs.length === 1 && isRobotEnv(envs[0]) ? envs[0] : undefined;
  const [given, setGiven] = useState<{ env: string; args: EnvArgs }>();
  const args = given?.env === robot ? given?.args : undefined;
  const ready = policies.length === chosen.length && chosen.length > 0 && chosen.length <= MAX_POLICIES;

  const runOn = useRunOn(server, "last", envs.find(isOffered));
  const here = runOn.where === BROWSER;
  const form = useRef<HTMLFormElement>(null);
  const [typed, setTyped] = useState({});
  const [rules, setRules] = useState<Rules>();
  useEffect(() => {
    const read = (): void => setRules(form.current?.matches(":valid") ? readRules(form.current, args) : undefined);
    const timer = setTimeout(read, ESTIMATE_AFTER_MS);
    return () => clearTimeout(timer);
  }, [typed, mimics, robot, args]);
  function edited(): void {
    setRules(undefined); // so that no estimate is shown for other settings
    setTyped({});
  }
  const asked =
    visible && !here && ready && rules ? { backend: runOn.where, evaluation: { ...rules, policies } } : undefined;
  const estimate = useRequest(server, "estimate", asked);

  const sending = useSubmit();
  function start(event: Event): void {
    event.preventDefault();
    const title = titleOf(policies);
    const chosenRules = readRules(event.currentTarget as HTMLFormElement, args);
    const job = { title, backend: runOn.where, evaluation: { ...chosenRules, policies } };
    if (here) inBrowser.start(title, policies, chosenRules);
    else sending.start((cancelled) => submit(server, job, cancelled));
  }

  const tooMany =
    chosen.length > MAX_POLICIES && `A job takes at most ${count(MAX_POLICIES)} checkpoints. Choose fewer.`;
  const trouble = tooMany || estimate.failure || sending.failure;
  const usual = server.connection.state === "none" ? BROWSER_EPISODES : undefined;
  const { episodes, seconds } = estimate.body ?? {};
  return (
    <Card title="Comparison">
      <form ref={form} class="stack snug" onSubmit={start} onInput={edited}>
        {runOn.field}
        <EpisodeFields mimics={mimics} usual={robot ? ROBOT_EPISODES : usual} />
        {robot && (
          <KeywordFields
            {...{ peer: policyWorker, env: robot, args: args ?? {}, inherited: policies[0]?.env_args }}
            onChange={(args) => setGiven({ env: robot, args })}
          />
        )}
        <div>
          <label class="keyed pick">
            <input type="checkbox" name="race" defaultChecked /> Race: drop clear losers early
          </label>
          <label class="keyed pick">
            <input type="checkbox" name="stochastic" /> Sample their actions
          </label>
        </div>
        <div class="estimate" role="status">
          {policies.length < chosen.length ? (
            <Meter label="Reading" unit="checkpoints" work={{ done: policies.length, total: chosen.length }} />
          ) : here ? (
            <p class="hint">
              This browser plays on one core, while the page is open.{" "}
              {server.connection.state === "none" && (
                <>
                  For all cores or a GPU, run <code>rollscope serve PATH</code>.
                </>
              )}
            </p>
          ) : (
            <Figures
              items={[
                { name: "Episodes in all", value: episodes ? count(episodes) : "–", detail: "at most" },
                { name: "Time", value: seconds ? duration(seconds) : "–", detail: "estimated" },
              ]}
            />
          )}
        </div>
        {envs.length > 1 && <Notice>These are for different environments ({envs.join(", ")}), so none can win.</Notice>}
        {trouble && <Notice error>{trouble}</Notice>}
        <div class="row fill">
          <Button
            submit
            look="primary"
            icon="play"
            disabled={!ready || sending.busy || (here && inBrowser.race?.running)}
          >
            {sending.busy ? "Submitting…" : "Start"}
          </Button>
          {sending.busy && <Button onClick={sending.cancel}>Cancel</Button>}
        </div>
      </form>
    </Card>
  );
}
