import type { Answer, ErrorCode } from '#contracts';

/** A refusal on its way out of a controller, to the one place that turns it into HTTP. */
export class Refused extends Error {
  constructor(
    readonly code: ErrorCode,
    reason: string,
    readonly headers?: Record<string, string>,
  ) {
    super(reason);
  }
}

export function unwrap<T>(answer: Answer<T>): T {
  if (answer.ok) return answer.value;
  throw new Refused(answer.code, answer.reason);
}

const QUOTED_LENGTH = 60;

/** A caller's text, short enough to repeat in an error. */
export function quote(text: string): string {
  return JSON.stringify(text.length > QUOTED_LENGTH ? `${text.slice(0, QUOTED_LENGTH)}…` : text);
}
