import { DELIVERY_LIMITS } from '#contracts';

/** A failure of the job queue that may pass, as in an election, or may last. */
export class Trouble {
  private cause: string | undefined;
  private since = 0;

  get isNoted(): boolean {
    return this.cause !== undefined;
  }

  /** Its cause, once it has lasted too long to be waited out. */
  get lasting(): string | undefined {
    return performance.now() - this.since > DELIVERY_LIMITS.stalledQueueMs ? this.cause : undefined;
  }

  note({ message }: Error): void {
    if (!this.isNoted) this.since = performance.now();
    this.cause = message;
  }

  clear(): void {
    this.cause = undefined;
  }
}
