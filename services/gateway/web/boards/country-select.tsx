import type { SelectHTMLAttributes, VNode } from 'preact';

/** Regions that browsers have a name for, but that ISO 3166 does not count as countries. */
const OTHERS = /AC|CP|CQ|DG|EA|EU|EZ|IC|QO|TA|UN|XA|XB|ZZ/;
const LETTERS = [...'ABCDEFGHIJKLMNOPQRSTUVWXYZ'];
const NAMES = new Intl.DisplayNames('en', { type: 'region', fallback: 'none' });

/** A code that is out of use becomes its successor in a locale. */
const COUNTRIES = LETTERS.flatMap((first) => LETTERS.map((second) => first + second))
  .filter((code) => NAMES.of(code) && !OTHERS.test(code))
  .filter((code) => new Intl.Locale(`und-${code}`).region === code)
  .map((code) => [code, NAMES.of(code)!])
  .sort(([, a], [, b]) => a.localeCompare(b));

type Props = SelectHTMLAttributes & { none: string; chosen?: string | null };

/** `none` is the label of choosing no country. */
export function CountrySelect({ none, chosen, ...select }: Props): VNode {
  return (
    <select aria-label="Country" {...select}>
      {[['', none], ...COUNTRIES].map(([code, name]) => (
        <option value={code} selected={code === (chosen?.toUpperCase() ?? '')}>
          {name}
        </option>
      ))}
    </select>
  );
}
