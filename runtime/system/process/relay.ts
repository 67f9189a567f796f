import { Socket, type SocketConstructorOpts } from "node:net";
import type { Writable } from "node:stream";
import { letsGoOfChunks } from "../streams.ts";

const TAIL_BYTES = 4096;
const READ_BYTES = 64 << 10;
/** How long the pipe is left unread for the sake of a sink that is behind. */
const PATIENCE_MS = 20;
/** How much a sink may be behind before its writer is paused, and before even the pipe is left unread. */
const BACKLOG_BYTES = 1 << 20;
const MAX_BACKLOG_BYTES = 8 << 20;

export interface RelayOptions {
  readonly sink?: Writable | undefined;
  /** Sees each chunk as it arrives, whatever the sink does. The bytes are valid only during the call. */
  readonly tap?: ((chunk: Buffer) => void) | undefined;
  /** Says that the sink is far behind, and later that it has caught up. */
  readonly onBacklog: (behind: boolean) => void;
  /** Called for each chunk that is dropped because the sink's reader has left, with the bytes dropped so far. */
  readonly onUnread: (bytes: number) => void;
}

/** Passes one of a child's streams on unchanged, and keeps its end. No sink, slow or closed, keeps it from reading. */
export class Relay {
  readonly source: Socket;
  readonly #options: RelayOptions;
  readonly #tail = Buffer.alloc(TAIL_BYTES);
  /** What a sink that keeps nothing is lent, as a fresh buffer for each chunk would outrun the collector. */
  readonly #lent: Buffer | undefined;
  #bytes = 0;
  #writes = 0;
  #waiting: NodeJS.Timeout | undefined;
  #impatient = false;
  #behind = false;
  #unread: number | undefined;

  constructor(descriptor: number, options: RelayOptions) {
    this.#options = options;
    this.#lent = options.sink && letsGoOfChunks(options.sink) ? Buffer.allocUnsafe(READ_BYTES) : undefined;
    const buffer = Buffer.allocUnsafe(READ_BYTES);
    const callback = (bytes: number): boolean => {
      this.#pass(buffer.subarray(0, bytes));
      return true;
    };
    const settings = { fd: descriptor, writable: false, onread: { buffer, callback } };
    this.source = new Socket(settings as SocketConstructorOpts).on("error", () => {});
  }

  tail(): string {
    return this.#tail.toString("utf8", Math.max(0, TAIL_BYTES - this.#bytes));
  }

  /** Whether the tail is all that has passed. */
  get isWhole(): boolean {
    return this.#bytes <= TAIL_BYTES;
  }

  #pass(chunk: Buffer): void {
    const end = chunk.subarray(-TAIL_BYTES);
    end.copy(this.#tail.copyWithin(0, end.length), TAIL_BYTES - end.length);
    this.#bytes += chunk.length;
    const { sink, tap, onUnread } = this.#options;
    tap?.(chunk);
    if (!sink) return;
    if (this.#unread !== undefined) {
      this.#unread += chunk.length;
      onUnread(this.#unread);
      return;
    }
    const lent = this.#writes++ === 0 ? this.#lent : undefined;
    sink.write(lent?.subarray(0, chunk.copy(lent)) ?? Buffer.from(chunk), this.#written);
    if (sink.writableLength > 0) this.#fallBehind(sink.writableLength);
  }

  readonly #written = (error?: NodeJS.ErrnoException | null): void => {
    if (error?.code === "EPIPE" && this.#unread === undefined) {
      this.#unread = 0;
      this.#options.onUnread(0);
    }
    if (--this.#writes > 0) return;
    clearTimeout(this.#waiting);
    this.#waiting = undefined;
    this.#impatient = false;
    this.#report(false);
    this.source.resume();
  };

  #fallBehind(bytes: number): void {
    if (bytes > BACKLOG_BYTES) this.#report(true);
    if (this.#impatient && bytes <= MAX_BACKLOG_BYTES) return;
    this.source.pause();
    this.#waiting ??= setTimeout(() => {
      this.#impatient = true;
      this.source.resume();
    }, PATIENCE_MS);
  }

  #report(behind: boolean): void {
    if (behind !== this.#behind) this.#options.onBacklog(behind);
    this.#behind = behind;
  }
}
