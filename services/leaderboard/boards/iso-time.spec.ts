import fc from 'fast-check';
import { isoTime } from './iso-time';

test('any time is printed as toISOString prints it', () => {
  const property = fc.property(fc.date({ noInvalidDate: true }), (date) => {
    expect(isoTime(date.getTime())).toBe(date.toISOString());
  });
  fc.assert(property, { seed: 18, numRuns: 2000 });
});
