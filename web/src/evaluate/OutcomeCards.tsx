import type { JSX } from "preact";
import { conditionsOf } from "../jobs/words";
import { someNames } from "../mimic/MotionList";
import type { Figure } from "../protocol/data";
import type { Result } from "../protocol/messages";
import { ShareEvaluation } from "../share/results";
import { Button } from "../ui/controls";
import { download } from "../ui/download";
import { count, decimal, duration, metres, percent, plural, rate, sentence } from "../ui/format";
import { Plot } from "../ui/Plot";
import { Card, Figures, Notice } from "../ui/parts";
import { Table } from "../ui/Table";
import type { Outcome } from "./outcome";
import { Robustness } from "./Robustness";

const LEAST_BINS = 20;

export function OutcomeCards({ outcome }: { outcome: Outcome }): JSX.Element {
  const { policy, settings, inBrowser, result, figure, motions } = outcome;
  const { metrics } = result;
  const partial = `Partial: cancelled after ${count(result.episodes)} of ${plural(settings.episodes ?? 0, "episode")}`;
  const spread = (name: string, write: typeof metres): string =>
    `standard deviation ${write(metrics[`eval/episode_${name}_std`])}`;
  const scores = policy.mimics
    ? [
        { name: "Pose error", value: metres(metrics["eval/episode_pose_error"]), detail: spread("pose_error", metres) },
        { name: "Root drift", value: metres(metrics["eval/episode_root_drift"]), detail: spread("root_drift", metres) },
        { name: "Fallen", value: percent(metrics["eval/episode_fall"]), detail: "of the steps" },
      ]
    : [{ name: "Mean return", value: decimal(metrics["eval/episode_reward"]), detail: spread("reward", decimal) }];
  return (
    <>
      <Card
        title="Result"
        note={result.partial && <span class="badge">{partial}</span>}
        actions={
          <>
            <Downloads outcome={outcome} />
            <ShareEvaluation outcome={outcome} />
          </>
        }
      >
        <Figures
          items={[
            ...scores,
            { name: "Episodes", value: count(result.episodes), detail: plural(result.steps, "step") },
            {
              name: "Steps a second",
              value: rate(Number(metrics["eval/sps"] ?? 0)),
              detail: `${duration(Number(metrics["eval/walltime"]))} in all`,
            },
            {
              name: "Back end",
              value: result.backend,
              detail: inBrowser ? result.device : `Server: ${result.device}`,
            },
          ]}
        />
        <p class="hint" role="status">
          {[policy.name, ...conditionsOf({ ...settings, env_args: result.env_args })].join(", ")}
          {motions && `, following ${someNames(motions)}`}
        </p>
        {result.notices?.map((notice) => (
          <Notice key={notice}>{sentence(notice)}</Notice>
        ))}
      </Card>
      <div class="tiles">
        {result.robustness?.map((response, i) => {
          const drawn = outcome.robustness[i];
          return drawn && <Robustness key={response.factor} figure={drawn} response={response} />;
        })}
        <Distribution figure={figure} result={result} />
        <Card title="Metrics">
          <Table
            label="metrics"
            rows={Object.entries(metrics)}
            columns={[
              { name: "Name", cell: ([name]) => <code>{name}</code> },
              { name: "Value", kind: "number", cell: ([, value]) => decimal(value) },
            ]}
          />
        </Card>
      </div>
    </>
  );
}

function Downloads({ outcome: { returns, episodeMetrics, states, latents } }: { outcome: Outcome }): JSX.Element {
  const table = (): string => {
    const row = (earned: number, i: number): string =>
      `${[i, earned, ...episodeMetrics.map(([, values]) => values[i])]}\n`;
    return `${["episode", "return", ...episodeMetrics.map(([name]) => name)]}\n${Array.from(returns, row).join("")}`;
  };
  const offers = [
    { label: "Returns as CSV", kept: returns, save: () => download("returns.csv", table()) },
    { label: "States as .npy", kept: states, save: () => download("states.npy", states) },
    { label: "Latents as .npy", kept: latents, save: () => download("latents.npy", latents) },
  ];
  return (
    <>
      {offers
        .filter(({ kept }) => kept.length > 0)
        .map(({ label, save }) => (
          <Button key={label} look="quiet" icon="download" onClick={save}>
            {label}
          </Button>
        ))}
    </>
  );
}

function Distribution({ figure, result }: { figure: Figure; result: Result }): JSX.Element {
  const { edges, counts } = result.histogram;
  const bins = counts.map((episodes, i) => ({
    episodes,
    end: edges[i + 1] ?? 0,
    range: `${decimal(edges[i])} to under ${decimal(edges[i + 1])}`,
  }));
  const tooltip = (x: number): JSX.Element => {
    const bin = bins.find(({ end }) => x < end) ?? bins.at(-1);
    return (
      <p class="keyed">
        Return {bin?.range} <b>{plural(bin?.episodes ?? 0, "episode")}</b>
      </p>
    );
  };
  const table = (
    <Table
      label="returns"
      rows={bins.filter(({ episodes }) => episodes > 0)}
      columns={[
        { name: "Return", cell: (bin) => bin.range },
        { name: "Episodes", kind: "number", cell: (bin) => count(bin.episodes) },
      ]}
    />
  );
  // A good policy's returns fill only a few bins, which should still look like bars.
  const [first = 0, second = 0] = edges;
  const margin = (second - first) * Math.floor((LEAST_BINS - bins.length) / 2);
  const range = margin > 0 ? { min: first - margin, max: (edges.at(-1) ?? 0) + margin } : undefined;
  const [lowest] = bins;
  return (
    <Plot figure={figure} xRange={range} tooltip={tooltip} table={table}>
      {lowest && <p class="hint">{`Lowest returns: ${plural(lowest.episodes, "episode")} from ${lowest.range}.`}</p>}
    </Plot>
  );
}
