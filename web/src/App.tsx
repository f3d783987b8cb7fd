import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { DroppedFile } from "../worker/messages";
import { AnalyseView } from "./analyse/AnalyseView";
import { droppedFiles } from "./analyse/files";
import { useAnalysis } from "./analyse/useAnalysis";
import { EvaluateView } from "./evaluate/EvaluateView";
import { useEvaluation } from "./evaluate/useEvaluation";
import type { Connection, ServerPeer } from "./protocol/server";
import { TrainView } from "./train/TrainView";
import { useSpec } from "./train/useSpec";
import { useTraining } from "./train/useTraining";
import { Button } from "./ui/controls";
import { nextTheme, useTheme } from "./ui/theme";
import { useDrop } from "./useDrop";

const views = { analyse: "Analyse", train: "Train", evaluate: "Evaluate" };
type View = keyof typeof views;

const viewInAddress = (): View =>
  (Object.keys(views) as View[]).find((view) => location.hash === `#${view}`) ?? "analyse";

function show(view: View): void {
  location.hash = view;
}

const connectionText: Record<Connection["state"], string> = {
  none: "No server",
  connecting: "Connecting…",
  connected: "Server connected",
  lost: "Reconnecting…",
  refused: "Server refused",
};

export function App({ server }: { server: ServerPeer }): JSX.Element {
  const [view, setView] = useState(viewInAddress);
  const [connection, setConnection] = useState(server.connection);
  useEffect(() => {
    window.onhashchange = () => setView(viewInAddress());
    setView(viewInAddress());
    server.onChange = setConnection;
    setConnection(server.connection);
  }, [server]);

  const { theme } = useTheme();
  const analysis = useAnalysis();
  const spec = useSpec(view === "train");
  const training = useTraining(spec, view === "train");
  const evaluation = useEvaluation(server, training.policy);

  const holding = useDrop((transfer) => {
    const [file, another] = transfer.files;
    if (file && !another && file.name.toLowerCase().endsWith(".safetensors")) {
      evaluation.pick(file);
      show("evaluate");
    } else if (file && !another && view === "train" && /\.(json|ya?ml)$/i.test(file.name)) {
      spec.open(file); // elsewhere such a file is taken for a log
    } else {
      analysis.open(droppedFiles(transfer));
      show("analyse");
    }
  });

  function evaluateTrained(): void {
    evaluation.choose("trained");
    show("evaluate");
  }

  function analyseRun(files: DroppedFile[]): void {
    analysis.open(Promise.resolve(files));
    show("analyse");
  }

  // Views are hidden and never removed, so each keeps its state and its work.
  return (
    <>
      <header class="bar">
        <h1 class="brand">
          <img src="icon.svg" alt="" width={24} height={24} />
          Rollscope
        </h1>
        <nav aria-label="Jobs">
          {Object.entries(views).map(([name, label]) => (
            <a key={name} href={`#${name}`} aria-current={name === view ? "page" : undefined}>
              {label}
            </a>
          ))}
        </nav>
        <div class="bar-end">
          <p class="connection" role="status" data-state={connection.state}>
            {connectionText[connection.state]}
          </p>
          <Button look="quiet" icon={theme} label={`Theme: ${theme}`} onClick={nextTheme} />
        </div>
      </header>
      <main>
        <div hidden={view !== "analyse"}>
          <AnalyseView analysis={analysis} />
        </div>
        <div hidden={view !== "train"}>
          <TrainView
            spec={spec}
            training={training}
            visible={view === "train"}
            onEvaluate={evaluateTrained}
            onAnalyse={analyseRun}
          />
        </div>
        <div hidden={view !== "evaluate"}>
          <EvaluateView evaluation={evaluation} connection={connection} />
        </div>
        {holding && (
          <p class="drop-veil">{view === "train" ? "Drop a spec, logs or a policy" : "Drop logs or a policy"}</p>
        )}
      </main>
    </>
  );
}
