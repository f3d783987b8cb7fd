import type { JSX } from "preact";
import { AnalyseView } from "../analyse/AnalyseView";
import { useWorkspace } from "../analyse/useWorkspace";
import type { Shared } from "../analyse/workspace";
import { OutcomeCards } from "../evaluate/OutcomeCards";
import { Replay } from "../jobs/Replay";
import { Standings } from "../jobs/Standings";
import { Button } from "../ui/controls";
import { download } from "../ui/download";
import { Card, Notice } from "../ui/parts";
import { useAnswer } from "../ui/useAnswer";
import { inFile } from "./embedded";
import { type Content, openShared } from "./open";
import { Waiting } from "./Waiting";

/** Shows what a link, a short link or this HTML file holds, apart from the reader's own work. */
export function SharedView({ place }: { place: string }): JSX.Element {
  const { current: content, failure } = useAnswer(() => openShared(place), [place]);
  const what = inFile ? "file" : "link";
  if (!content) {
    return (
      <div class="welcome">
        {failure ? (
          <Notice error>
            <h2>This {what} cannot be opened</h2>
            {failure}
          </Notice>
        ) : (
          <Waiting>{`Opening the ${what}…`}</Waiting>
        )}
      </div>
    );
  }
  const saved = content.kind === "analysis" ? content.files[0] : undefined;
  return (
    <div class={content.kind === "analysis" ? "stack snug" : "stack shared-result"}>
      <section class="shared-note" aria-label="What was shared">
        <h2>
          Shared {content.kind}
          {content.kind === "verdict" && `: ${content.title}`}
        </h2>
        {content.reduced ? (
          <details class="hint">
            <summary>
              <span class="badge">Reduced</span> to fit a link
            </summary>
            {content.reduced}
          </details>
        ) : (
          <p class="hint">What you do here changes only your own copy.</p>
        )}
        {saved && (
          <Button look="quiet" icon="download" onClick={() => download(saved.path, saved.file)}>
            Save the data
          </Button>
        )}
      </section>
      {content.notice && <Notice>{content.notice}</Notice>}
      <Shown content={content} place={place} />
    </div>
  );
}

function Shown({ content, place }: { content: Content; place: string }): JSX.Element {
  switch (content.kind) {
    case "analysis":
      return <SharedAnalysis place={place} files={content.files} view={content.view} />;
    case "evaluation":
      return <OutcomeCards outcome={content.outcome} />;
    case "verdict":
      return <Standings board={content.board} total={content.policies} />;
    case "replay":
      return (
        <Card title={content.policy.name} note={content.policy.about}>
          <Replay {...content} />
        </Card>
      );
  }
}

function SharedAnalysis(shared: Shared): JSX.Element {
  return <AnalyseView workspace={useWorkspace(undefined, shared)} />;
}
