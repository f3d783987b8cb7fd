import type { Bytes } from "./frames";
import type { Device } from "./messages";
import { Peer } from "./peer";

const HEARTBEAT_MS = 5000;
const MISSED_BEATS = 3;
const FIRST_RETRY_MS = 250;
const LAST_RETRY_MS = 3000;

export type Connection =
  | { state: "none" | "connecting" | "lost" }
  | { state: "connected"; devices: Device[] }
  | { state: "refused"; reason: string };

/** The server that showed this page, if there is one. It reconnects for as long as the page is open. */
export class ServerPeer extends Peer {
  connection: Connection = { state: "none" };
  onChange: (connection: Connection) => void = () => {};
  private socket: WebSocket | undefined;
  private retryMs = FIRST_RETRY_MS;

  constructor(private readonly path: string | undefined) {
    super();
    if (!path) return;
    this.connection = { state: "connecting" };
    this.connect();
  }

  protected override post(frame: Bytes): void {
    if (this.socket?.readyState !== WebSocket.OPEN) throw new Error(`The server at ${location.host} is not connected.`);
    this.socket.send(frame);
  }

  private connect(): void {
    const socket = new WebSocket(new URL(this.path ?? "", location.href).href.replace(/^http/, "ws"));
    this.socket = socket;
    socket.binaryType = "arraybuffer";

    // A dead link, as after a laptop's sleep, raises no event, and a page cannot see websocket pings.
    let missed = 0;
    let unsent = 0;
    const heartbeat = setInterval(() => {
      if (socket.bufferedAmount < unsent) missed = 0; // a long upload is still moving
      unsent = socket.bufferedAmount;
      if (++missed > MISSED_BEATS) drop();
      else if (unsent === 0) this.request("ping", {}).result.catch(() => {});
    }, HEARTBEAT_MS);

    const drop = (): void => {
      clearInterval(heartbeat);
      socket.onopen = socket.onmessage = socket.onclose = null;
      socket.close();
      this.lost(`The connection to the server at ${location.host} was lost.`);
      this.change({ state: "lost" });
      setTimeout(() => this.connect(), this.retryMs);
      this.retryMs = Math.min(2 * this.retryMs, LAST_RETRY_MS);
    };
    socket.onclose = drop;
    socket.onmessage = ({ data }: MessageEvent<ArrayBuffer>) => {
      missed = 0;
      this.receive(new Uint8Array(data));
    };
    socket.onopen = async () => {
      try {
        const { body } = await this.request("devices", {}).result;
        this.retryMs = FIRST_RETRY_MS;
        this.change({ state: "connected", devices: body.devices });
      } catch (error) {
        if (socket.readyState === WebSocket.OPEN) this.change({ state: "refused", reason: (error as Error).message });
      }
    };
  }

  private change(connection: Connection): void {
    this.connection = connection;
    this.onChange(connection);
  }
}
