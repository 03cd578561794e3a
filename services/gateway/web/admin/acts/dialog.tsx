import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { LIMITS } from '#contracts';
import type { Query } from '../addresses';
import { actor, ACTOR_KEY, explain, identity, may } from '../session';
import { state, update, type Act } from '../state';
import { Button, Check, Field, FILLED, Form } from '../ui/forms';
import { Note, type Children } from '../ui/layout';
import { Loaded, ONCE, useRead } from '../ui/reads';
import { carryOut, notify, prepared } from './outcomes';

/** The API asks a dry run for a reason too, though it records none. */
export const DRY_RUN = { reason: 'Only counting', dryRun: true };

/** A button for the act, if the admin's role allows it. */
export const offer = (act: Act, label = act.verb): Children =>
  may(act.role ?? 'moderator') && (
    <Button
      label={label}
      class={act.danger ? 'danger' : ''}
      onClick={() => update({ asking: act })}
    />
  );

/** Why, and who. A named admin is not asked, since the log records their token's name. */
export const GroundsFields = (reason: Partial<Parameters<typeof Field>[0]>): VNode => (
  <div class="controls grounds">
    <Field
      label="Reason, kept in the log"
      name="reason"
      maxLength={LIMITS.reasonLength}
      {...reason}
    />
    {identity().name === null && (
      <Field
        label="Your name (optional)"
        placeholder="admin"
        maxLength={LIMITS.actorLength}
        defaultValue={actor()}
        onInput={({ currentTarget }) => sessionStorage.setItem(ACTOR_KEY, currentTarget.value)}
      />
    )}
  </div>
);

/** Asks, and then sends the act. After a refusal it stays, with the cause and what was typed. */
export function ActDialog({ act }: { act: Act }): VNode {
  const { verb, subject, reach } = act;
  const [key] = useState(Math.random);
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current!.showModal(), []);
  const counted = useRead(['reach', key], async () => (await reach?.()) ?? null, {
    ...ONCE,
    structuralSharing: false,
  });
  const close = (): void => dialog.current?.close();

  async function send({ reason = '' }: Query): Promise<void> {
    await carryOut(...prepared(act, reason)).catch((error) => {
      if (state.asking !== act) notify(explain(error));
      throw error;
    });
    close();
  }

  const buttons = [
    <Button label="Cancel" onClick={close} />,
    <button class={act.danger ? 'danger' : 'primary'} disabled={reach && !counted.data}>
      {verb}
    </button>,
  ];
  return (
    <dialog
      ref={dialog}
      class="panel"
      aria-labelledby="question"
      onClose={() => update({ asking: undefined })}
    >
      <Form submit={send} buttons={buttons}>
        <h2 id="question">
          {verb} <bdi>{subject}</bdi>?
        </h2>
        {reach && (
          <div class="reach" role="status">
            <Loaded read={counted}>{(words) => words}</Loaded>
          </div>
        )}
        <Note>{act.consequence}</Note>
        {!act.noReason && <GroundsFields {...FILLED} autofocus />}
        {act.acknowledgement && <Check label={act.acknowledgement} required />}
      </Form>
    </dialog>
  );
}
