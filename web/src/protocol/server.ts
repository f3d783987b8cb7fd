import { effect, signal } from "../ui/signals";
import type { Bytes } from "./frames";
import type { Device } from "./messages";
import { Peer } from "./peer";
import { hasToken, keepToken, onOtherTabsToken, Proofs, takeTokenFromAddress } from "./token";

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
  private readonly state = signal<Connection>({ state: "none" });
  /** That the server listens on. Whoever answers from another is passing messages on. */
  private port: number | undefined;
  private socket: WebSocket | undefined;
  private retryMs = FIRST_RETRY_MS;

  constructor(private readonly path: string | undefined) {
    super();
    if (!path) return;
    takeTokenFromAddress();
    onOtherTabsToken(() => this.unlock());
    this.change({ state: "connecting" });
    this.connect();
  }

  get connection(): Connection {
    return this.state.value;
  }

  /** Throws unless a request could be sent now. */
  requireConnection(): void {
    if (this.connection.state === "connected" || this.connection.state === "connecting") return;
    throw new Error(`The server at ${location.host} cannot be reached, so nothing was sent.`);
  }

  /** Tries again if the server has asked for a token. */
  unlock(token?: string): void {
    if (token) keepToken(token);
    if (this.connection.state !== "locked") return;
    this.port = undefined;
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
    const before = this.state.peek();
    const waiting = new AbortController();
    return new Promise<void>((resolve) => {
      signal.addEventListener("abort", () => resolve(), { signal: waiting.signal });
      waiting.signal.onabort = effect(() => {
        if (signal.aborted || this.connection !== before) resolve();
      });
    }).finally(() => waiting.abort());
  }

  protected override post(frame: Bytes): void {
    const { socket } = this;
    if (socket?.readyState === WebSocket.OPEN) socket.send(frame);
    // A socket that is closing ends all open requests when it has closed.
    else if (this.connection.state !== "connected") throw new Error(`The server at ${location.host} is not connected.`);
  }

  private connect(): void {
    const address = new URL(this.path ?? "", location.href).href.replace(/^http/, "ws");
    const socket = new WebSocket(address, Proofs.subprotocol);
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

    const drop = (refused = false): void => {
      clearInterval(heartbeat);
      socket.onmessage = socket.onclose = null;
      socket.close();
      this.socket = undefined;
      if (refused) this.lock();
      else this.retry();
    };
    socket.onclose = ({ code }) => drop(code === POLICY_VIOLATION);

    const onMessage = ({ data }: MessageEvent<ArrayBuffer>): void => {
      missed = 0;
      this.receive(new Uint8Array(data));
    };
    const onConfirmation = (proofs: Proofs, text: string): void => {
      if (!proofs.confirms(text)) return void drop();
      this.port = proofs.port;
      socket.onmessage = onMessage;
      void this.adopt(socket);
    };
    socket.onmessage = ({ data }: MessageEvent<string>) => {
      const proofs = new Proofs(data);
      if (this.port !== undefined && proofs.port !== this.port) return void drop(true);
      socket.onmessage = ({ data }: MessageEvent<string>) => onConfirmation(proofs, data);
      socket.send(proofs.answer());
    };
  }

  /** Sends requests on a socket whose other end has proved that it has the token. */
  private async adopt(socket: WebSocket): Promise<void> {
    this.socket = socket;
    try {
      const { body } = await this.request("devices", {}).result;
      this.retryMs = FIRST_RETRY_MS;
      this.change({ state: "connected", devices: body.devices });
    } catch (error) {
      if (socket.readyState === WebSocket.OPEN) this.change({ state: "refused", reason: (error as Error).message });
    }
  }

  private lock(): void {
    this.lost(`The server at ${location.host} needs its token.`);
    this.change({ state: "locked", token: hasToken() ? "wrong" : "missing" });
  }

  private retry(): void {
    this.lost(`The connection to the server at ${location.host} was lost.`);
    this.change({ state: "lost" });
    setTimeout(() => this.connect(), this.retryMs);
    this.retryMs = Math.min(2 * this.retryMs, LAST_RETRY_MS);
  }

  private change(connection: Connection): void {
    this.state.value = connection;
  }
}
