import { PART_STATES, PARTS, type Part, type PartState } from '../vocabulary';
import { Is, IsOpen, OPTIONAL } from './output';

export class Health {
  @Is('boolean') ok!: true;
}

export class Readiness {
  @Is('boolean') ok!: boolean;
  @IsOpen(
    `The state of ${PARTS.join(', ')}. \`unknown\` where the part that would tell is out of reach.`,
    { additionalProperties: { type: 'string', enum: PART_STATES } },
  )
  parts!: Record<Part, PartState>;
  @IsOpen('Why a part is down, where that is known.', OPTIONAL, {
    additionalProperties: { type: 'string' },
  })
  reasons?: Partial<Record<Part, string>>;
}
