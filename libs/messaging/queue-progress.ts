interface Mark {
  /** At this time, the queue's last message had this number. */
  at: number;
  last: number;
  /** When that message was first seen to have gone to a verifier. */
  deliveredAt?: number;
}

/**
 * Works out, from looks at a first-in-first-out queue, the time before which all that was offered
 * has had its turn. An earlier job that still has no verdict is lost, however long the queue is.
 */
export class QueueProgress {
  clearedAt = -Infinity;
  private marks: Mark[] = [];

  /** `workMs` is how long a verifier may take over a message. */
  constructor(private readonly workMs: number) {}

  /** `last` and `delivered` are the numbers of the newest message and of the newest handed out. */
  note(now: number, seen: { messages: number; last: number; delivered: number }): void {
    const { messages, last, delivered } = seen;
    if (messages === 0) {
      this.clearedAt = now;
      this.marks = [];
      return;
    }

    const newest = this.marks.at(-1);
    if (newest?.last === last && newest.deliveredAt === undefined) newest.at = now;
    else this.marks.push({ at: now, last });

    for (const mark of this.marks) {
      // A store that was wiped or rolled back numbers its messages anew.
      mark.last = Math.min(mark.last, last);
      if (mark.last <= delivered) mark.deliveredAt ??= now;
    }
    while ((this.marks[0]?.deliveredAt ?? Infinity) <= now - this.workMs) {
      this.clearedAt = this.marks.shift()!.at;
    }
  }
}
