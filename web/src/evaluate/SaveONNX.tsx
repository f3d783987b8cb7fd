import type { JSX } from "preact";
import type { Policy } from "../policy";
import { Button } from "../ui/controls";
import { download } from "../ui/download";
import { Notice } from "../ui/parts";
import { useAction } from "../ui/useAction";
import { convertPolicy, savedName } from "./exchange";

/** A policy that mimics has no ONNX form, since its observations are made from its motions. */
export function SaveONNX({ policy }: { policy: Policy }): JSX.Element | null {
  const { busy, failure, run } = useAction();
  if (policy.mimics) return null;
  const save = async (): Promise<void> => download(savedName(policy, "onnx"), await convertPolicy(policy, "onnx"));
  return (
    <>
      <Button icon="download" disabled={busy} onClick={() => run(save)}>
        Export as ONNX
      </Button>
      {failure && <Notice error>{failure}</Notice>}
    </>
  );
}
