/** Forms keep what is typed in their own fields, so no refresh of a view can disturb it. */
import { useMutation } from '@tanstack/preact-query';
import type { ButtonHTMLAttributes, LooseInputHTMLAttributes, VNode } from 'preact';
import { createContext } from 'preact';
import { useContext, useId } from 'preact/hooks';
import type { Query } from '../addresses';
import { explain } from '../session';
import { Actions, type Children, type Parent } from './layout';

type InputProps = LooseInputHTMLAttributes & { label: string; name?: string };
type ButtonProps = ButtonHTMLAttributes & { label: string };

const Initial = createContext<Query>({});
/** What the form's field of this name holds at first. */
export const useInitial = (name = ''): string | undefined => useContext(Initial)[name];

/** For a required field, which then takes no blank either. */
export const FILLED = { required: true, pattern: '.*\\S.*' };

export function Labelled(props: { label: string; control: (id: string) => Children }): VNode {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{props.label}</label>
      {props.control(id)}
    </div>
  );
}

type Hint = string | { value: string; label: string };

export function Field({ label, hints, ...input }: InputProps & { hints?: Hint[] }): VNode {
  const all: object = { autocomplete: 'off', defaultValue: useInitial(input.name), ...input };
  const control = (id: string): VNode => (
    <>
      <input id={id} list={hints && `${id}-hints`} {...all} />
      {hints && (
        <datalist id={`${id}-hints`}>
          {hints.map((each) => (
            <option {...(typeof each === 'string' ? { value: each } : each)} />
          ))}
        </datalist>
      )}
    </>
  );
  return <Labelled label={label} control={control} />;
}

interface SelectProps {
  label: string;
  name: string;
  /** Each is a value and its label. */
  choices: Record<string, string> | Map<string, string>;
  onChange?: (select: HTMLSelectElement) => void;
}

export function Select({ label, name, choices, onChange }: SelectProps): VNode {
  const chosen = useInitial(name);
  const offered = new Map(choices instanceof Map ? choices : Object.entries(choices));
  // The form would otherwise change it unasked.
  if (chosen && !offered.has(chosen)) offered.set(chosen, chosen);
  const control = (id: string): VNode => (
    <select id={id} name={name} onChange={({ currentTarget }) => onChange?.(currentTarget)}>
      {[...offered].map(([value, text]) => (
        <option key={value} value={value} selected={value === chosen}>
          {text}
        </option>
      ))}
    </select>
  );
  return <Labelled label={label} control={control} />;
}

export const Check = ({ label, ...input }: InputProps): VNode => (
  <label class="check">
    <input type="checkbox" defaultChecked={!!useInitial(input.name)} {...(input as object)} />
    {label}
  </label>
);

export const Button = ({ label, children, ...rest }: ButtonProps): VNode => (
  <button type="button" {...rest}>
    {label}
    {children}
  </button>
);

export const Problem = ({ text, children }: Parent<{ text: Children }>): Children =>
  text && (
    <div class="problem" role="alert">
      <p>{text}</p>
      {children}
    </div>
  );

interface FormProps {
  /** It gets the fields that are not blank, trimmed. After a refusal, what was typed stays. */
  submit(values: Query): unknown;
  initial?: Query;
  /** The label of a button below the fields. */
  verb?: string;
  /** The buttons, in place of that. */
  buttons?: Children;
  class?: string;
  /** A change of a list or a box submits it. */
  isSearch?: boolean;
}

export function Form(props: Parent<FormProps>): VNode {
  const { submit, initial = {}, verb, buttons, isSearch, children } = props;
  const { mutate, isPending, error } = useMutation({
    async mutationFn(form: HTMLFormElement) {
      const typed = [...new FormData(form)].map(([name, value]) => [name, String(value).trim()]);
      await submit(Object.fromEntries(typed.filter(([, value]) => value)));
    },
    gcTime: 0,
  });
  return (
    <form
      class={`stack ${props.class ?? ''}`}
      role={isSearch ? 'search' : undefined}
      aria-busy={isPending || undefined}
      onSubmit={(event) => {
        event.preventDefault();
        // A disabled button would lose the focus.
        if (isSearch || !isPending) mutate(event.currentTarget);
      }}
      onChange={({ target, currentTarget }) => {
        if (isSearch && (target as Element).matches('select, [type=checkbox]'))
          currentTarget.requestSubmit();
      }}
    >
      <Initial.Provider value={initial}>{children}</Initial.Provider>
      <Problem text={error && explain(error)} />
      <Actions>{buttons ?? (verb && <button class="primary">{verb}</button>)}</Actions>
    </form>
  );
}
