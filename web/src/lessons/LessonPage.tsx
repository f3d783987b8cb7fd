import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useMemo, useState } from "preact/hooks";
import { Button } from "../ui/controls";
import { Dialog } from "../ui/Dialog";
import { Notice } from "../ui/parts";
import { useRecorded } from "./address";
import { CurveView } from "./CurveView";
import { sameSetup, shownIn } from "./catalogue";
import { Editor } from "./Editor";
import { Findings, TrialResult } from "./Findings";
import { Guide } from "./Guide";
import { LearnedView } from "./LearnedView";
import { ManualEpisode } from "./manual";
import { ProjectorButton, useProjector } from "./Projector";
import { Playback } from "./playback";
import type { Lesson, Link } from "./protocol";
import { Neighbours, Reading } from "./Reading";
import { HandIn, Join } from "./Sharing";
import { useStore } from "./store";
import { Toolbar } from "./Toolbar";
import { SEEDS, Trial } from "./trial";
import { Visit } from "./visit";
import { WorldView } from "./WorldView";

const dialogs = { editor: Editor, handIn: HandIn, join: Join, help: Help };

/** How the three views are laid out: side by side, or with the two that show a wide world above each other. */
function layoutOf({ scene, grid }: Lesson): string {
  if (!grid) return scene === "bandits" ? "views wide" : "views";
  return (grid.rows[0]?.length ?? 0) > 2 * grid.rows.length ? "views wide" : "views grids";
}

export function LessonPage({ lesson, link, notice }: { lesson: Lesson; link: Link; notice?: string }): JSX.Element {
  const [visit] = useState(() => new Visit(lesson, link));
  const [playback] = useState(() => new Playback(visit));
  const [manual, setManual] = useState<ManualEpisode>();
  const [trial, setTrial] = useState<Trial>();
  const [dialog, setDialog] = useState<keyof typeof dialogs>();
  const [projector, setProjector] = useProjector();
  useStore(visit);
  useStore(trial);
  useRecorded(visit);
  const { run, playing, training, setup } = visit;
  const [title, question] = [link.title || lesson.title, link.question || lesson.question];

  useLayoutEffect(
    () => () => {
      playback.close();
      visit.close();
    },
    [],
  );
  useLayoutEffect(() => () => manual?.close(), [manual]);
  useLayoutEffect(() => () => trial?.cancel(), [trial]);
  useEffect(() => {
    document.title = `${title} · Rollscope`;
  }, []);

  // The student's attempt ends when the agent goes on, and the bands go when they are no longer of these settings.
  if (manual && (playing || manual.run !== run || manual.snapshot !== visit.snapshot)) setManual(undefined);
  if (trial && !sameSetup(lesson, trial.setup, setup)) setTrial(undefined);

  function takeControls(wanted: boolean): void {
    visit.play(false);
    setManual(
      wanted && run ? new ManualEpisode(run, visit.snapshot, (manual?.episode ?? -1) + 1, visit.fail) : undefined,
    );
  }

  function handIn(): void {
    visit.play(false);
    setDialog("handIn");
  }

  function fullScreen(): void {
    setProjector(true);
    if (document.fullscreenElement) void document.exitFullscreen();
    else if (document.fullscreenEnabled) void document.documentElement.requestFullscreen();
  }

  useShortcuts({
    " ": () => visit.play(!visit.playing),
    ".": () => visit.step(),
    f: fullScreen,
    Escape: () => (manual ? setManual(undefined) : projector && setProjector(false)),
    "?": () => setDialog("help"),
  });

  const reading = useMemo(() => <Reading lesson={lesson} shown={shownIn(lesson, link)} />, []);
  const Open = dialog && dialogs[dialog];
  const sources = { visit, playback, manual: training ? undefined : manual };
  return (
    <main class="lesson">
      <div class="first-screen">
        <div class="heading">
          <p class="topic">{link.title || `Lesson ${lesson.number} · ${lesson.title}`}</p>
          <h1 class={question.length > 160 ? "long" : undefined}>{question}</h1>
          <div class="tools">
            {projector ? (
              <>
                <Button look="quiet" icon="share" label="Show the QR code" onClick={() => setDialog("join")} />
                <Button look="quiet" icon="expand" label="Full screen" onClick={fullScreen} />
              </>
            ) : (
              <>
                <Button look="quiet" icon="help" label="Keys" onClick={() => setDialog("help")} />
                <Button look="quiet" icon="edit" onClick={() => setDialog("editor")}>
                  Make a lesson
                </Button>
              </>
            )}
            <ProjectorButton on={projector} onChange={setProjector} />
          </div>
        </div>
        {notice && <Notice>{notice}</Notice>}
        <Toolbar visit={visit} compact={projector}>
          <Button disabled={!run || trial?.state === "running"} onClick={() => setTrial(new Trial(visit))}>
            {`Try ${SEEDS} seeds`}
          </Button>
          {!projector && (
            <Button icon="link" disabled={!run?.progress.steps} onClick={handIn}>
              Hand in
            </Button>
          )}
        </Toolbar>
        {!projector && <Guide visit={visit} trial={trial} />}
        <div class={layoutOf(lesson)}>
          <WorldView {...sources} onManual={takeControls} />
          <CurveView visit={visit} trial={trial} />
          <LearnedView {...sources} />
        </div>
        {trial && <TrialResult trial={trial} onClose={() => setTrial(undefined)} />}
        <Findings visit={visit} />
      </div>
      {!projector && !link.hideText && reading}
      {!projector && !link.shown && <Neighbours lesson={lesson} />}
      {Open && <Open visit={visit} onClose={() => setDialog(undefined)} />}
    </main>
  );
}

/** A shortcut yields to a focused control that has a use for its key. */
function useShortcuts(shortcuts: Record<string, () => void>): void {
  useLayoutEffect(() => {
    const listen = (event: KeyboardEvent): void => {
      const users = `dialog, select, textarea, input:not([type=range])${event.key === " " ? ", button" : ""}`;
      const taken = event.defaultPrevented || (event.target as Element).closest(users);
      if (taken || event.altKey || event.ctrlKey || event.metaKey || !shortcuts[event.key]) return;
      event.preventDefault();
      shortcuts[event.key]?.();
    };
    addEventListener("keydown", listen);
    return () => removeEventListener("keydown", listen);
  });
}

const keys = {
  Space: "Play or pause",
  ".": "Take a single step",
  "← →": "Move a slider, or act when you have the controls",
  f: "Fill the screen, in projector mode",
  Esc: "Give back the controls, or leave projector mode",
  "?": "Show these keys",
};

function Help({ onClose }: { onClose(): void }): JSX.Element {
  return (
    <Dialog title="Keys" onClose={onClose}>
      <dl class="shortcuts">
        {Object.entries(keys).map(([key, effect]) => (
          <div key={key}>
            <dt>
              <kbd>{key}</kbd>
            </dt>
            <dd>{effect}</dd>
          </div>
        ))}
      </dl>
    </Dialog>
  );
}
