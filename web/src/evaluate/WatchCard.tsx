import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { EnvArgs } from "../envs/environments";
import type { Notable } from "../jobs/messages";
import { Replay } from "../jobs/Replay";
import { NOTABLE_TABS } from "../jobs/words";
import { EpisodePlayer } from "../mimic/EpisodePlayer";
import type { Policy } from "../policy";
import { ShareReplay } from "../share/results";
import { Button } from "../ui/controls";
import { count } from "../ui/format";
import { Card } from "../ui/parts";
import { Tabs } from "../ui/Tabs";
import type { Outcome } from "./outcome";

/** Plays a policy's episodes in 3D, one at a time. A policy that is still being trained is taken up only at the next. */
export function WatchCard({ policy, args }: { policy: Policy; args: EnvArgs }): JSX.Element {
  const [episode, setEpisode] = useState(0);
  const file = useMemo(() => policy.file, [episode, policy.sha256 ? policy.file : policy.env]);
  const next = (
    <Button look="quiet" icon="right" onClick={() => setEpisode(episode + 1)}>
      Next episode
    </Button>
  );
  return (
    <Card title="3D view" note={`Episode ${count(episode)}, simulated live in this browser`} actions={next}>
      <EpisodePlayer cast={{ policy: file, episode, settings: { env_args: args } }} />
    </Card>
  );
}

/** Replays the worst, the median and the best episode of an evaluation. */
export function NotableCard({ outcome, visible }: { outcome: Outcome; visible: boolean }): JSX.Element | null {
  const [tab, setTab] = useState<Notable>("worst");
  const { policy, settings, result } = outcome;
  const chosen = result.notable?.[tab];
  if (!chosen) return null;
  const replay = { policy, settings, episode: chosen.episode, earned: chosen.return };
  return (
    <Card title="3D view" actions={<ShareReplay {...replay} />}>
      <Tabs label="Episodes of the evaluation" value={tab} options={NOTABLE_TABS} onChange={setTab} />
      <Replay {...replay} visible={visible} />
    </Card>
  );
}
