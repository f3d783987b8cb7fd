// Finds out what a drop holds, and so where it goes.
import type { DroppedFile } from "../worker/messages";
import { droppedFiles } from "./analyse/files";
import { type Destination, destinationOf, type Place, seeksPolicies } from "./destination";
import { droppedPolicies, isCompanion, type PolicyFile } from "./evaluate/exchange";
import { allMotionFiles } from "./mimic/files";
import { isRobot } from "./robot/files";

export interface Drop {
  destination: Destination;
  /** What lay at the top of the drop. */
  files: File[];
  /** Every file, in folders too. If that fails, the destination is the logs, whose view says why. */
  listing: Promise<DroppedFile[]>;
  policies: PolicyFile[];
}

/** It must be called while the drop event is being handled, since a transfer can be read only then. */
export async function readDrop(transfer: DataTransfer, place: Place): Promise<Drop> {
  const files = [...transfer.files];
  const folders = [...transfer.items].some((item) => item.webkitGetAsEntry()?.isDirectory);
  const listing = droppedFiles(transfer);
  listing.catch(() => {});
  const expected = seeksPolicies(place);
  const policies = expected || !folders ? await droppedPolicies(listing, expected) : [];
  const only = files.length === 1 && !folders ? files[0]?.name : undefined;
  const contents = {
    folders,
    only,
    companion: !!only && isCompanion(only),
    policies: policies.length,
    motions: !folders && (await allMotionFiles(files, place.view === "mimic")),
    robot: await listing.then(isRobot, () => false),
  };
  return { destination: destinationOf(contents, place), files, listing, policies };
}
