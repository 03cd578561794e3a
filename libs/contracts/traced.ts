/** An item of a batch that belongs to one finish. */
export interface Traced {
  /** The W3C `traceparent` of the span that sent it, if its finish is traced. It is never stored. */
  trace?: string;
}
