import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { DroppedFile } from "../worker/messages";
import { AnalyseView } from "./analyse/AnalyseView";
import { useWorkspace } from "./analyse/useWorkspace";
import { Bar } from "./Bar";
import type { ViewName } from "./destination";
import { EvaluateView } from "./evaluate/EvaluateView";
import { useEvaluation } from "./evaluate/useEvaluation";
import { type Dropped, JobsView } from "./jobs/JobsView";
import { MimicView } from "./mimic/MimicView";
import { clipNames } from "./mimic/MotionList";
import { useMotions } from "./mimic/useMotions";
import { type Offered, useShowing } from "./mimic/useShowing";
import type { Connection, ServerPeer } from "./protocol/server";
import { readDrop } from "./readDrop";
import { useRobot } from "./robot/useRobot";
import { show, usePlace } from "./share/address";
import { isShared } from "./share/open";
import { SharedView } from "./share/SharedView";
import { ShareServer } from "./share/subject";
import { TrainView } from "./train/TrainView";
import { useSpec } from "./train/useSpec";
import { useTraining } from "./train/useTraining";
import { useDrop } from "./useDrop";

const views: Record<ViewName, string> = {
  analyse: "Analyse",
  train: "Train",
  mimic: "Mimic",
  evaluate: "Evaluate",
  jobs: "Jobs",
};

const dropText: Record<ViewName, string> = {
  analyse: "Drop logs, a policy or a motion",
  train: "Drop a spec, a robot, logs, a policy or a motion",
  mimic: "Drop a motion, a character or a policy",
  evaluate: "Drop a policy, a motion or logs",
  jobs: "Drop checkpoints to compare them",
};

const connectionText: Record<Connection["state"], string> = {
  none: "No server",
  connecting: "Connecting…",
  connected: "Server connected",
  lost: "Reconnecting…",
  locked: "Token needed",
  refused: "Server refused",
};

export function App({ server }: { server: ServerPeer }): JSX.Element {
  const place = usePlace();
  const shared = isShared(place);
  const view = shared ? undefined : Object.hasOwn(views, place) ? (place as ViewName) : "analyse";
  const { connection } = server;

  const workspace = useWorkspace(server);
  const spec = useSpec(view === "train");
  const training = useTraining(spec, view === "train");
  const evaluation = useEvaluation(server, training.policy);
  const [checkpoints, setCheckpoints] = useState<Dropped>();

  const robot = useRobot();
  const motions = useMotions();
  const showing = useShowing(view === "mimic", evaluation.policies, motions.opened);

  const holding = useDrop(async (transfer) => {
    const { destination, files, listing, policies } = await readDrop(transfer, {
      view,
      policyOpen: !!evaluation.opened,
    });
    switch (destination) {
      case "checkpoints":
        return setCheckpoints({ files: policies, here: view === "jobs" });
      case "policy":
        return openPolicy(await listing);
      case "motions":
        return openMotions(files);
      case "robot":
        robot.open(await listing);
        return show("train");
      case "spec":
        return spec.open(files[0] as File);
      case "logs":
        workspace.open(listing);
        return show("analyse");
    }
  });

  /** A policy that is opened in the Mimic view stays there, unless it is of another kind. */
  async function openPolicy(files: DroppedFile[]): Promise<void> {
    if (view !== "mimic") show("evaluate");
    const policy = await evaluation.pick(files);
    if (view !== "mimic" || !policy) return;
    if (policy.mimics) showing.choose("picked");
    else show("evaluate");
  }

  function openMotions(files: File[]): void {
    const policy = evaluation.policies[evaluation.chosen];
    if (view === "evaluate" && policy?.mimics) {
      motions.open(files, policy.file);
      evaluation.follow(true);
    } else {
      motions.open(files, view === "mimic" ? showing.chosen?.policy.file : undefined);
      show("mimic");
    }
  }

  function trainOnMotions(): void {
    const file = motions.opened?.task;
    spec.trainOn(file && { file, names: clipNames(motions.opened) });
    show("train");
  }

  function watch(key: string, followsOpened: boolean): void {
    showing.choose(key, followsOpened);
    show("mimic");
  }

  function watchEvaluated(): void {
    const policy = evaluation.policies[evaluation.chosen];
    watch(showing.offered.find((offer) => offer.policy === policy)?.key ?? evaluation.chosen, evaluation.followsOpened);
  }

  function evaluateShown({ key, policy }: Offered, followsOpened: boolean): void {
    if (key === "trained" || key === "picked") evaluation.choose(key);
    else evaluation.chooseShipped(policy);
    evaluation.follow(followsOpened);
    show("evaluate");
  }

  function evaluateTrained(): void {
    evaluation.choose("trained");
    evaluation.follow(false);
    show("evaluate");
  }

  function analyseRun(files: DroppedFile[]): void {
    workspace.open(Promise.resolve(files));
    show("analyse");
  }

  const status = (
    <p class="connection" role="status" data-state={connection.state}>
      {connectionText[connection.state]}
    </p>
  );

  // Views are hidden and never removed, so each keeps its state and its work.
  return (
    <ShareServer.Provider value={connection.state === "connected" ? server : undefined}>
      <Bar status={!shared && status}>
        <nav aria-label="Views">
          {Object.entries(views).map(([name, label]) => (
            <a
              key={name}
              href={`#${name}`}
              aria-current={name === view ? "page" : undefined}
              onClick={(event) => {
                if (event.ctrlKey || event.metaKey || event.shiftKey) return;
                event.preventDefault();
                show(name); // with the text that the view had
              }}
            >
              {label}
            </a>
          ))}
          <a href="learn.html">Learn</a>
        </nav>
      </Bar>
      <main>
        <div hidden={view !== "analyse"}>
          <AnalyseView workspace={workspace} visible={view === "analyse"} />
        </div>
        <div hidden={view !== "train"}>
          <TrainView
            server={server}
            spec={spec}
            training={training}
            robot={robot}
            visible={view === "train"}
            onEvaluate={evaluateTrained}
            onWatch={() => watch("trained", false)}
            onAnalyse={analyseRun}
          />
        </div>
        <div hidden={view !== "mimic"}>
          <MimicView
            showing={showing}
            motions={motions}
            visible={view === "mimic"}
            refusal={view === "mimic" ? evaluation.refusal : undefined}
            onPolicy={openPolicy}
            onTrain={trainOnMotions}
            onEvaluate={evaluateShown}
          />
        </div>
        <div hidden={view !== "evaluate"}>
          <EvaluateView {...{ evaluation, server, motions }} visible={view === "evaluate"} onWatch={watchEvaluated} />
        </div>
        <div hidden={view !== "jobs"}>
          <JobsView server={server} visible={view === "jobs"} dropped={checkpoints} onAnalyse={analyseRun} />
        </div>
        {shared && <SharedView key={place} place={place} />}
        {holding && <p class="drop-veil">{dropText[view ?? "analyse"]}</p>}
      </main>
    </ShareServer.Provider>
  );
}
