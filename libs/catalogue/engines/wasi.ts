import { Fd, wasi as abi, WASI } from '@bjorn3/browser_wasi_shim';
import { Random } from '#games';

/** How far the clock moves at each reading, in nanoseconds. Go refuses to start on one that reads 0. */
const CLOCK_STEP = 1000n;
const [SUBSCRIPTION_BYTES, EVENT_BYTES] = [48, 32];

/** A standard stream. The shim's own files have inode numbers that depend on the runs before. */
class Stream extends Fd {
  override fd_fdstat_get(): ReturnType<Fd['fd_fdstat_get']> {
    const fdstat = new abi.Fdstat(abi.FILETYPE_UNKNOWN, 0);
    fdstat.fs_rights_base = BigInt(abi.RIGHTS_FD_READ | abi.RIGHTS_FD_WRITE);
    return { ret: abi.ERRNO_SUCCESS, fdstat };
  }
}

class Input extends Stream {
  constructor(private unread: Uint8Array) {
    super();
  }

  override fd_read(size: number): ReturnType<Fd['fd_read']> {
    const data = this.unread.subarray(0, size);
    this.unread = this.unread.subarray(data.length);
    return { ret: abi.ERRNO_SUCCESS, data };
  }
}

class Output extends Stream {
  private readonly decoder = new TextDecoder();

  constructor(private readonly print: (text: string) => void) {
    super();
  }

  override fd_write(data: Uint8Array): ReturnType<Fd['fd_write']> {
    this.print(this.decoder.decode(data, { stream: true }));
    return { ret: abi.ERRNO_SUCCESS, nwritten: data.length };
  }
}

export interface Streams {
  stdin: string;
  stdout(text: string): void;
  stderr(text: string): void;
}

/**
 * All the world that one run sees: three streams, a clock that only it moves, and chance from its
 * seed. There is no folder and no environment.
 */
export function wasiFor(seed: number, { stdin, stdout, stderr }: Streams): WASI {
  const streams = [new Input(Buffer.from(stdin)), new Output(stdout), new Output(stderr)];
  const wasi = new WASI(['rules'], [], streams, { debug: false });
  const memory = (): DataView => new DataView(wasi.inst.exports.memory.buffer);
  const random = new Random(seed);
  let now = 0n;
  const noSocket = (): number => abi.ERRNO_NOTSOCK;

  Object.assign(wasi.wasiImport, {
    clock_time_get(_clock: number, _precision: bigint, time: number): number {
      memory().setBigUint64(time, (now += CLOCK_STEP), true);
      return abi.ERRNO_SUCCESS;
    },
    /** Whatever is waited for has come about at once. */
    poll_oneoff(subscriptions: number, events: number, count: number, eventCount: number): number {
      const view = memory();
      for (let index = 0; index < count; index++) {
        const at = subscriptions + index * SUBSCRIPTION_BYTES;
        const { userdata, eventtype, timeout } = abi.Subscription.read_bytes(view, at);
        if (eventtype === abi.EVENTTYPE_CLOCK) now += timeout;
        const event = new abi.Event(userdata, abi.ERRNO_SUCCESS, eventtype);
        event.write_bytes(view, events + index * EVENT_BYTES);
      }
      view.setUint32(eventCount, count, true);
      return abi.ERRNO_SUCCESS;
    },
    random_get(start: number, length: number): number {
      const view = memory();
      for (let index = 0; index < length; index++) view.setUint8(start + index, random.next());
      return abi.ERRNO_SUCCESS;
    },
    // The shim's throw.
    sock_accept: noSocket,
    sock_recv: noSocket,
    sock_send: noSocket,
    sock_shutdown: noSocket,
  });
  return wasi;
}
