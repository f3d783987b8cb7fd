import type { Bytes } from "./frames";
import type { Device } from "./messages";
import { Peer } from "./peer";
import { keepToken, onOtherTabsToken, subprotocols, takeTokenFromAddress } from "./token";

const HEARTBEAT_MS = 5000;
const MISSED_BEATS = 3;
const FIRST_RETRY_MS = 250;
const LAST_RETRY_MS = 3000;
/** The code with which the server closes a socket that lacks its token. */
const POLICY_VIOLATION = 1008;

export type Connection =
  | { state: "none" | "connecting" | "lost" }
  | { state: "connected"; devices: Device[] }
  | { state: "locked"; token: "missing" | "wrong" }
  | { state: "refused"; reason: string };

/** The server that showed this page, if there is one. It reconnects for as long as it takes the page's token. */
export class ServerPeer extends Peer {
  connection: Connection = { state: "none" };
  onChange: (connection: Connection) => void = () => {};
  private readonly changes = new EventTarget();
  private socket: WebSocket | undefined;
  private retryMs = FIRST_RETRY_MS;

  constructor(private readonly path: string | undefined) {
    super();
    if (!path) return;
    takeTokenFromAddress();
    onOtherTabsToken(() => this.unlock());
    this.connection = { state: "connecting" };
    this.connect();
  }

  /** Tries again if the server has asked for a token. */
  unlock(token?: string): void {
    if (token) keepToken(token);
    if (this.connection.state !== "locked") return;
    this.change({ state: "connecting" });
    this.connect();
  }

  /** Runs `attempt` once there is a connection, and again after each loss of it, until it ends for another reason. */
  async persist<T>(signal: AbortSignal, attempt: () => Promise<T>): Promise<T> {
    for (;;) {
      signal.throwIfAborted();
      const { connection } = this;
      if (connection.state !== "connected") {
        await this.nextChange(signal);
        continue;
      }
      try {
        return await attempt();
      } catch (error) {
        if (this.connection === connection) throw error;
      }
    }
  }

  /** Resolves when the connection changes, or the signal is aborted. */
  nextChange(signal: AbortSignal): Promise<void> {
    const waiting = new AbortController();
    return new Promise<void>((resolve) => {
      if (signal.aborted) resolve();
      signal.addEventListener("abort", () => resolve(), { signal: waiting.signal });
      this.changes.addEventListener("change", () => resolve(), { signal: waiting.signal });
    }).finally(() => waiting.abort());
  }

  protected override post(frame: Bytes): void {
    const { socket } = this;
    if (socket?.readyState === WebSocket.OPEN) socket.send(frame);
    // A socket that is closing ends all open requests when it has closed.
    else if (this.connection.state !== "connected") throw new Error(`The server at ${location.host} is not connected.`);
  }

  private connect(): void {
    const offered = subprotocols();
    const socket = new WebSocket(new URL(this.path ?? "", location.href).href.replace(/^http/, "ws"), offered);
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

    const drop = (event?: CloseEvent): void => {
      clearInterval(heartbeat);
      socket.onopen = socket.onmessage = socket.onclose = null;
      socket.close();
      if (event?.code === POLICY_VIOLATION) {
        this.lost(`The server at ${location.host} needs its token.`);
        this.change({ state: "locked", token: offered.length > 0 ? "wrong" : "missing" });
        return;
      }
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
    this.changes.dispatchEvent(new Event("change"));
  }
}
