import { findUnknownField, isRecord, quote } from '../input';

export type Action =
  | { readonly type: 'start' }
  | { readonly type: 'tick'; readonly hold: boolean }
  | { readonly type: 'endRun' };

export const START: Action = Object.freeze({ type: 'start' });
export const HOLD: Action = Object.freeze({ type: 'tick', hold: true });
export const FREE: Action = Object.freeze({ type: 'tick', hold: false });
export const END_RUN: Action = Object.freeze({ type: 'endRun' });

const TICK_FIELDS = ['type', 'hold'];
const OTHER_FIELDS = ['type'];

/** Gives one of the four constants above, or says how the value is outside the grammar. */
export function readAction(value: unknown): Action | string {
  if (!isRecord(value)) return 'an action must be an object such as {"type":"tick","hold":true}';
  const { type, hold } = value;
  if (type !== 'tick' && type !== 'start' && type !== 'endRun') {
    return 'type must be "start", "tick" or "endRun"';
  }
  const unknown = findUnknownField(value, type === 'tick' ? TICK_FIELDS : OTHER_FIELDS);
  if (unknown !== undefined) return `${type} has no field ${quote(unknown)}`;
  if (type !== 'tick') return type === 'start' ? START : END_RUN;
  if (typeof hold !== 'boolean') return 'tick needs hold, which must be true or false';
  return hold ? HOLD : FREE;
}

const only = (properties: Record<string, object>) => ({
  properties,
  required: Object.keys(properties),
  additionalProperties: false,
});

/** What `readAction` accepts, as a JSON Schema. */
export const ACTION_GRAMMAR = {
  type: 'object',
  oneOf: [
    only({ type: { const: 'start' } }),
    only({
      type: { const: 'tick' },
      hold: { type: 'boolean', description: 'Whether the button is down during this one tick.' },
    }),
    only({ type: { const: 'endRun' } }),
  ],
};
