import { LIMITS } from '../limits';
import { Id, SHA256, Whole } from './input';
import { Is } from './output';

/** The completed entries of a run's canonical log, so far. */
export class Checkpoint {
  @Whole(0, LIMITS.finishBodyBytes, { description: 'In characters.', example: 0, required: true })
  length!: number;
  @Id(SHA256, {
    description: 'The hex SHA-256 of those characters, in UTF-8.',
    example: 'e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855',
    required: true,
  })
  sha256!: string;
}

export class CheckpointReceipt {
  @Is('string', 'Keep it as it is, for the finish’s `receipts`.') receipt!: string;
}
