import type * as api from '#contracts';
import { Is, LIST, NULLABLE, OPTIONAL, TIME, UUID } from '../http/output';

class UnrankedRowDto implements Omit<api.Row, 'rank'> {
  @Is('string', 'The run’s id.', UUID) id!: string;
  @Is('string') name!: string;
  @Is('integer') score!: number;
  @Is('integer') durationMs!: number;
  @Is('string', 'When the run was submitted.', TIME) createdAt!: string;
  @Is('string', LIST) flags!: string[];
  @Is('integer', 'This field and those after it are each game’s own.', OPTIONAL) level?: number;
  @Is('integer', OPTIONAL) bestTile?: number;
  @Is('integer', OPTIONAL) merges?: number;
  @Is('integer', OPTIONAL) height?: number;
  @Is('integer', OPTIONAL) stage?: number;
  @Is('integer', OPTIONAL) ticks?: number;
}

export class RowDto extends UnrankedRowDto implements api.Row {
  @Is('integer', 'From 1. No two rows share one.') rank!: number;
}

export class EntryDto extends UnrankedRowDto implements api.Entry {
  @Is('integer', 'Null for a score of 0.', NULLABLE) rank!: number | null;
}
