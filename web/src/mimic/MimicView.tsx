import type { JSX } from "preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import type { DroppedFile } from "../../worker/messages";
import { pickedFiles } from "../analyse/files";
import { POLICY_FILES } from "../evaluate/exchange";
import { Button, Choice, FileButton } from "../ui/controls";
import { download } from "../ui/download";
import { Card, Notice } from "../ui/parts";
import { ACCEPT } from "./files";
import { aboutClip, CharacterChoice, clipNames, JointMatch, MotionNotes, someNames } from "./MotionList";
import { MotionViewer } from "./MotionViewer";
import { SaveMotion } from "./SaveMotion";
import { useEpisode } from "./useEpisode";
import type { Motions } from "./useMotions";
import { type Offered, PREVIEW, type Showing } from "./useShowing";

interface Props {
  showing: Showing;
  motions: Motions;
  visible: boolean;
  /** Why the last policy file was refused. */
  refusal?: string;
  onPolicy(files: DroppedFile[]): void;
  onTrain(): void;
  onEvaluate(offered: Offered, followsOpened: boolean): void;
}

export function MimicView({ showing, motions, visible, refusal, onPolicy, onTrain, onEvaluate }: Props): JSX.Element {
  const { chosen, previewing, clip } = showing;
  const { opened } = motions;
  const followsOpened = previewing || (!clip.own && !!opened?.task);
  const [ownNames, setOwnNames] = useState<{ key?: string; names: string[] }>({ names: [] });
  const names = ownNames.key === chosen?.key ? ownNames.names : [];
  const index = clip.index < (followsOpened ? clipNames(opened) : names).length ? clip.index : 0;

  // A training changes its policy faster than one compiles, so it is taken up only between episodes, and only on show.
  const [round, nextRound] = useState({});
  const settled = chosen?.key === "trained" ? round : chosen?.policy;
  const policy = useMemo(() => chosen?.policy, [settled, visible]);
  const wanted = policy && { policy: policy.file, task: followsOpened ? opened?.task : undefined, episode: index };
  const cast = useRef<typeof wanted>(undefined);
  if (visible) cast.current = wanted;
  const { episode, failure } = useEpisode(cast.current);
  useEffect(() => {
    if (episode && !cast.current?.task) setOwnNames({ key: chosen?.key, names: episode.motions });
  }, [episode]);

  const previewed = previewing ? opened?.clips[index] : undefined;
  const trajectory = previewing ? (previewed?.trajectory ?? opened?.rest) : episode;
  const references = [
    ...(previewing ? [] : names.length > 0 ? names : ["Its own"]).map((label, i) => ({
      value: `own ${i}`,
      label,
      group: "The policy's own",
    })),
    ...clipNames(opened).map((label, i) => ({ value: `opened ${i}`, label, group: "Opened" })),
  ];

  return (
    <div class="view mimic">
      <div class="stack">
        <MotionViewer
          trajectory={trajectory}
          visible={visible}
          onEnd={() => nextRound({})}
          failure={previewing ? undefined : (showing.failure ?? failure)}
          note={
            trajectory &&
            (previewing
              ? `${trajectory.name}: ${previewed ? aboutClip(previewed) : `${trajectory.scene.bodies.length} bodies at rest`}`
              : `${trajectory.name}, simulated live in this browser`)
          }
        />
      </div>
      <div class="stack">
        <Card title="On show">
          <Choice
            label="Policy"
            value={chosen?.key ?? PREVIEW}
            options={[
              ...(opened ? [{ value: PREVIEW, label: "None: the motion alone" }] : []),
              ...showing.offered.map(({ key, label, group }) => ({ value: key, label, group })),
            ]}
            onChange={(key) => showing.choose(key)}
          />
          {references.length > 1 && (
            <Choice
              label="Motion"
              value={`${followsOpened ? "opened" : "own"} ${index}`}
              options={references}
              onChange={(value) => showing.follow({ own: value.startsWith("own"), index: Number(value.split(" ")[1]) })}
            />
          )}
          {chosen && (
            <>
              <p class="hint">{policy?.about}</p>
              <div class="row fill">
                <Button icon="bars" onClick={() => onEvaluate(chosen, followsOpened)}>
                  Evaluate
                </Button>
                <Button icon="download" onClick={() => download(chosen.policy.name, chosen.policy.file)}>
                  Download
                </Button>
              </div>
            </>
          )}
          {trajectory && (previewed || (!previewing && wanted)) && (
            <SaveMotion
              name={trajectory.name}
              policy={previewing ? undefined : wanted?.policy}
              task={followsOpened ? opened?.task : undefined}
              clip={index}
            />
          )}
          <FileButton
            pick="files"
            accept={POLICY_FILES}
            icon="file"
            onFiles={(files) => pickedFiles(files).then(onPolicy)}
          >
            Open a policy file
          </FileButton>
          {refusal && <Notice error>{refusal}</Notice>}
        </Card>
        <Card
          title="Your motions"
          actions={opened && <Button look="quiet" icon="bin" label="Close the motions" onClick={motions.close} />}
        >
          {opened?.task ? (
            <p class="policy">{someNames(clipNames(opened))}</p>
          ) : (
            <p class="muted">
              {opened
                ? `Drop a .npy or BVH motion of ${opened.rest.name} to train on it.`
                : "Drop a DeepMimic, .npy, AMASS or BVH file to preview it and train on it. A character, a joint map or a mask can go with it."}
            </p>
          )}
          <CharacterChoice motions={motions} />
          <JointMatch clip={opened?.clips[followsOpened ? index : 0]} />
          <MotionNotes motions={motions} />
          {opened?.task && (
            <Button look="primary" icon="curve" onClick={onTrain}>
              {opened.clips.length > 1 ? "Train on them" : "Train on it"}
            </Button>
          )}
          <FileButton
            pick="files"
            accept={ACCEPT}
            icon="file"
            onFiles={(files) => motions.open(files, chosen?.policy.file)}
          >
            Open motion files
          </FileButton>
        </Card>
      </div>
    </div>
  );
}
