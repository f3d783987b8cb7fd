// The requests about jobs. docs/reference/protocol.md describes each field.
import type * as api from "../protocol/go/api";
import type { Job, Listing, View } from "../protocol/go/jobs";
import type { RaceRequest, RaceState } from "../protocol/go/protocol";
import type { Candidate } from "../protocol/go/race";

export type { Checkpoint as Offered } from "../protocol/go/api";
export type { Job, Listing, Session as JobSession } from "../protocol/go/jobs";
export type { Board, Candidate, Row, Spec as Contest, Verdict } from "../protocol/go/race";

declare module "../protocol/messages" {
  interface Requests {
    upload: Exchange<api.UploadRequest, Candidate>;
    checkpoints: Exchange<api.CheckpointsRequest, api.CheckpointsResult>;
    take: Exchange<api.TakeRequest, Candidate>;
    policy: Exchange<api.ByID, Empty>;
    estimate: Exchange<api.EstimateRequest, api.EstimateResult>;
    submit: Exchange<api.SubmitRequest, View>;
    jobs: Exchange<api.ListRequest, Listing, Listing>;
    watch: Exchange<api.ByID, View, View>;
    stop: Exchange<api.ByID, Empty>;
    delete: Exchange<api.ByID, Empty>;
    result: Exchange<api.ResultRequest, Evaluated>;
    table: Exchange<api.ByID, Empty>;
    files: Exchange<api.ByID, api.FilesResult>;
    file: Exchange<api.FileRequest, Empty>;
    // A worker in the browser answers these.
    inspect: Exchange<Empty, Described>;
    race: Exchange<RaceRequest, RaceState, RaceState>;
  }
}

export const hasEnded = ({ ended }: Job): boolean => ended !== undefined;

export const NOTABLE = ["worst", "median", "best"] as const;
export type Notable = (typeof NOTABLE)[number];
