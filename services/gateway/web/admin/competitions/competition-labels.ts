import { DateTime } from 'luxon';
import type { Competition } from '#client';
import { el } from '../../shell/dom';
import { badge } from '../ui/layout';

const TONES: Partial<Record<Competition['status'], 'good' | 'warn' | 'bad'>> = {
  open: 'good',
  closed: 'warn',
  provisional: 'warn',
  cancelled: 'bad',
};

export const competitionLink = (slug: string, round?: number): HTMLElement =>
  el('a', { href: `#competitions/${slug}` }, slug, round !== undefined && `, round ${round}`);

export const roundStatus = ({ status }: Competition): HTMLElement => badge(status, TONES[status]);

/** As a clock in the competition's zone shows it. */
export const zonedMoment = (at: string, zone: string): HTMLElement =>
  el(
    'time',
    { datetime: at, title: at },
    DateTime.fromISO(at, { zone, locale: 'en' }).toFormat('yyyy-MM-dd HH:mm ZZZZ'),
  );
