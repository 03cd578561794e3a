import { ERRORS, type ErrorCode } from '../errors';
import { Is } from './output';

/** An RFC 9457 problem document. */
export class Problem {
  @Is('string', 'Always `about:blank`; tell errors apart by `code`.') type!: string;
  @Is('string') title!: string;
  @Is('integer') status!: number;
  @Is('string', 'Names the cause: the field, the limit or the position.') detail!: string;
  @Is('string', { enum: Object.keys(ERRORS) }) code!: ErrorCode;
  @Is('boolean', 'The same request may succeed later.') retryable!: boolean;
  @Is('string', 'The same text as `detail`.') error!: string;
}
