import type { ComponentChildren, VNode } from 'preact';

export type Children = ComponentChildren;
export type Parent<Props = unknown> = Props & { children?: Children };

/** Each status has its colour wherever it stands. */
const TONES = Object.entries({
  good: /^(verified|live|passed|delivered|enabled|finished|reviewed)$/,
  warn: /^(pending|closed|provisional|running|under way|all sent|not reviewed)$/,
  bad: /^(failed|failing|rejected|disqualified|banned|cancelled|differs|disabled|stopped)$/,
});

export const Badge = ({ of, tone }: { of: string; tone?: 'warn' }): VNode => (
  <span class={`badge ${tone ?? TONES.find(([, words]) => words.test(of))?.[0] ?? ''}`}>{of}</span>
);

export const Badges = ({ children }: Parent): VNode => <span class="badges">{children}</span>;
export const Note = ({ children }: Parent): VNode => <p class="muted">{children}</p>;
export const Actions = ({ children }: Parent): VNode => <div class="actions">{children}</div>;
export const Controls = ({ children }: Parent): VNode => <div class="controls">{children}</div>;

type PanelProps = Parent<{ title: string; note?: Children; class?: string }>;

export const Panel = ({ title, note, class: more = '', children }: PanelProps): VNode => (
  <section class={`panel stack ${more}`} aria-label={title}>
    <h2>{title}</h2>
    {note && <Note>{note}</Note>}
    {children}
  </section>
);

/** A part of a page that stays folded until it is wanted. */
export const Folded = ({ title, children }: PanelProps): VNode => (
  <details class="panel folded">
    <summary>{title}</summary>
    {children}
  </details>
);

/** It leaves out those that are false or undefined. */
export const Facts = ({ of }: { of: Record<string, Children> }): VNode => (
  <dl class="facts">
    {Object.entries(of)
      .filter(([, value]) => value !== false && value !== undefined)
      .map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
  </dl>
);
