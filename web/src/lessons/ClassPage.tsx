// The class's curves together, from the links that the students handed in.
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Button } from "../ui/controls";
import { download } from "../ui/download";
import { count, decimal, plural, sentence } from "../ui/format";
import { Card, Invitation, Notice } from "../ui/parts";
import { type Column, Table } from "../ui/Table";
import { useAnswer } from "../ui/useAnswer";
import { addressOf } from "./address";
import { Chart, ChartTable, Legend } from "./Chart";
import { lessonCalled } from "./catalogue";
import { useKeptText } from "./draft";
import { bandsOf } from "./lines";
import { ProjectorButton, useProjector } from "./Projector";
import { ask, type Entry, type Lesson, type Point } from "./protocol";
import { trainAll } from "./run";

const INKS = 7;

export function ClassPage(): JSX.Element {
  const [text, setText] = useKeptText("class");
  const { value: pasted, failure } = useAnswer(() => ask("lesson_class", { text }), [], [text]);
  const value = failure || !text.trim() ? undefined : pasted;
  const [projector, setProjector] = useProjector();
  const { runs = [], problems = [] } = value ?? {};
  const lesson = lessonCalled(runs[0]?.setup.lesson ?? ""); // links of any other are among the problems
  return (
    <main class="lesson">
      <div class="heading">
        <p class="topic">For the lecturer</p>
        <h1>The class's runs, together</h1>
        <div class="tools">{(lesson || projector) && <ProjectorButton on={projector} onChange={setProjector} />}</div>
      </div>
      <div class="classroom">
        <Card title="Hand-ins" note={value && plural(runs.length, "run")}>
          <div class="field">
            <label for="links">The students' links</label>
            <textarea
              id="links"
              rows={12}
              wrap="off"
              spellcheck={false}
              value={text}
              onInput={(event) => setText(event.currentTarget.value)}
            />
          </div>
          <p class="hint">
            Paste a chat, a column of a sheet or a list. Any text around the links is ignored. This browser keeps it
            until you delete it.
          </p>
          {failure && <Notice error>{failure}</Notice>}
          {problems.length > 0 && (
            <Notice>
              <ul>
                {problems.map(({ line, message }, i) => (
                  <li key={i}>{`Line ${line}: ${sentence(message)}`}</li>
                ))}
              </ul>
            </Notice>
          )}
        </Card>
        {lesson ? (
          <Results lesson={lesson} runs={runs} />
        ) : (
          <Invitation icon="curve" title="No runs yet">
            <p class="muted">
              Each student presses <b>Hand in</b> and sends you the link. Paste them here to see every curve, a band for
              each setting, and whether the settings really differ.
            </p>
          </Invitation>
        )}
      </div>
    </main>
  );
}

const claimOf = ({ setup, steps }: Entry): string => JSON.stringify([setup, steps]);

/** Trains each distinct run again, and keeps what truly comes of it. */
function useChecks(runs: Entry[]) {
  const [found, setFound] = useState<Record<string, { hash: string; points: Point[] }>>({});
  const [checking, setChecking] = useState(false);
  const [failure, setFailure] = useState<string>();
  useEffect(() => {
    if (!checking) return undefined;
    const aborter = new AbortController();
    const jobs = new Map(runs.filter((run) => !found[claimOf(run)]).map((run) => [claimOf(run), run]));
    setFailure(undefined);
    trainAll([...jobs.values()], aborter.signal, (job, { progress: { hash }, points }, whole) => {
      if (whole) setFound((found) => ({ ...found, [claimOf(job)]: { hash, points } }));
    })
      .catch((error) => setFailure(sentence(error)))
      .finally(() => aborter.signal.aborted || setChecking(false));
    return () => aborter.abort();
  }, [checking]);
  return { truthOf: (run: Entry) => found[claimOf(run)], checking, setChecking, failure };
}

function Results({ lesson, runs }: { lesson: Lesson; runs: Entry[] }): JSX.Element {
  const [asTable, setAsTable] = useState(false);
  const { truthOf, checking, setChecking, failure: checkFailure } = useChecks(runs);
  const checked = runs.filter(truthOf).length;
  async function compare() {
    const curves = runs.map((run) => {
      const truth = truthOf(run);
      return truth ? { ...run, points: truth.points, reproduced: truth.hash === run.hash } : run;
    });
    return { curves, ...(await ask("lesson_compare", { runs: curves })) };
  }
  const { value, current, failure } = useAnswer(compare, [runs], [checked]);
  const groups = value?.groups ?? [];
  const inks = groups.map((_, i) => i % INKS);
  const chart = {
    lines: value ? bandsOf(value, value.curves, inks) : [],
    measure: lesson.measures[value?.measure ?? 0] ?? lesson.measures[0],
    unit: lesson.unit,
  };

  async function open({ setup, name, steps, hash, points }: Entry): Promise<void> {
    location.href = await addressOf({ setup, run: { name, steps, hash, points } });
  }

  const columns: Column<Entry>[] = [
    { name: "Student", kind: "prose", cell: ({ name }) => name },
    { name: "Settings", kind: "prose", cell: (run) => groups.find((g) => g.runs.includes(runs.indexOf(run)))?.label },
    { name: "Seed", kind: "number", cell: ({ setup }) => String(setup.seed) },
    { name: "Reached", kind: "number", cell: ({ steps }) => `${count(steps)} ${lesson.unit}` },
    { name: "Last point", kind: "number", cell: (run) => decimal((truthOf(run) ?? run).points.at(-1)?.y[0]) },
    { name: "Same run as", kind: "prose", cell: ({ sameAs }) => sameAs },
    {
      name: "Check",
      cell(run) {
        if (!truthOf(run)) return "Not checked";
        return truthOf(run)?.hash === run.hash ? "Reproduced" : <span class="badge">Differs</span>;
      },
    },
    {
      name: "Run",
      cell: (run) => (
        <Button look="quiet" icon="play" label={`Open the run on line ${run.line}`} onClick={() => open(run)} />
      ),
    },
  ];
  const curveActions = (
    <>
      <Button look="quiet" icon={asTable ? "curve" : "table"} onClick={() => setAsTable(!asTable)}>
        {asTable ? "Chart" : "Table"}
      </Button>
      <Button
        look="quiet"
        icon="download"
        disabled={!current}
        onClick={() => download("class.csv", current?.csv ?? "")}
      >
        Save as CSV
      </Button>
    </>
  );
  const check = (
    <Button look="quiet" icon="check" disabled={checked === runs.length} onClick={() => setChecking(!checking)}>
      {checking ? "Cancel" : "Check by training again"}
    </Button>
  );
  return (
    <div class="stack">
      <Card title="Curves" note={lesson.title} actions={curveActions}>
        {failure && <Notice error>{failure}</Notice>}
        <Legend lines={chart.lines} />
        <figure class="graph">
          <figcaption class="hint">{`${chart.measure.label}, by ${lesson.unit}. ${value?.band ?? ""}. Point at a thin curve to see whose it is.`}</figcaption>
          {asTable ? <ChartTable {...chart} /> : <Chart {...chart} end={0} />}
        </figure>
        <p role="status">{value?.verdict}</p>
      </Card>
      <Card title="Students" note={(checking || checked > 0) && `${checked} of ${runs.length} checked`} actions={check}>
        {checkFailure && <Notice error>{checkFailure}</Notice>}
        <Table label="students" rows={runs} columns={columns} />
      </Card>
    </div>
  );
}
