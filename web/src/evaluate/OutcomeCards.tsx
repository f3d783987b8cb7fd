import type { JSX } from "preact";
import type { Figure } from "../protocol/data";
import type { Result } from "../protocol/messages";
import { Button } from "../ui/controls";
import { download } from "../ui/download";
import { count, decimal, plural, rate, sentence } from "../ui/format";
import { Plot } from "../ui/Plot";
import { Card, Figures, Notice } from "../ui/parts";
import { Table } from "../ui/Table";
import type { Outcome } from "./useEvaluation";

export function OutcomeCards({ outcome }: { outcome: Outcome }): JSX.Element {
  const { policy, settings, inBrowser, result, figure, returns } = outcome;
  const { metrics } = result;
  const partial = `Partial: cancelled after ${count(result.episodes)} of ${plural(settings.episodes ?? 0, "episode")}`;
  const save = (
    <Button
      look="quiet"
      icon="download"
      onClick={() =>
        download("returns.csv", `episode,return\n${Array.from(returns, (r, i) => `${i},${r}\n`).join("")}`)
      }
    >
      Returns as CSV
    </Button>
  );
  return (
    <>
      <Card
        title="Result"
        note={result.partial && <span class="badge">{partial}</span>}
        actions={returns.length > 0 && save}
      >
        <Figures
          items={[
            {
              name: "Mean return",
              value: decimal(metrics["eval/episode_reward"]),
              detail: `standard deviation ${decimal(metrics["eval/episode_reward_std"])}`,
            },
            { name: "Episodes", value: count(result.episodes), detail: plural(result.steps, "step") },
            {
              name: "Steps a second",
              value: rate(Number(metrics["eval/sps"] ?? 0)),
              detail: `${decimal(metrics["eval/epoch_eval_time"])} s in all`,
            },
            {
              name: "Back end",
              value: result.backend,
              detail: `${inBrowser ? "This browser" : "Server"}: ${result.device}`,
            },
          ]}
        />
        <p class="hint" role="status">
          {`${policy.name}, seed ${settings.seed}, ${settings.stochastic ? "sampled" : "greedy"} actions`}
        </p>
        {result.notices?.map((notice) => (
          <Notice key={notice}>{sentence(notice)}</Notice>
        ))}
      </Card>
      {result.episodes > 0 && (
        <div class="tiles">
          {figure && <Distribution figure={figure} result={result} />}
          <Card title="Metrics">
            <Table
              label="metrics"
              rows={Object.entries(metrics)}
              columns={[
                { name: "Name", kind: "prose", cell: ([name]) => <code>{name}</code> },
                { name: "Value", kind: "number", cell: ([, value]) => decimal(value) },
              ]}
            />
          </Card>
        </div>
      )}
    </>
  );
}

function Distribution({ figure, result }: { figure: Figure; result: Result }): JSX.Element {
  const { edges, counts } = result.histogram;
  const bins = counts.map((episodes, i) => ({
    episodes,
    end: edges[i + 1] ?? 0,
    range: `${decimal(edges[i])} to ${decimal(edges[i + 1])}`,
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
  return <Plot figure={figure} tooltip={tooltip} table={table} />;
}
