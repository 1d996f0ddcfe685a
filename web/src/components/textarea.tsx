// The fields that only the organisers' forms need, apart so that a problem's page does not load them.
import type { ComponentChildren, SelectHTMLAttributes, TextareaHTMLAttributes } from "preact";
import { useId } from "preact/hooks";

interface Labelled {
  label: string;
  hint?: string;
}

type Control = (ids: { id: string; "aria-describedby"?: string }) => ComponentChildren;

function Frame({ label, hint, children }: Labelled & { children: Control }) {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      {children({ id, "aria-describedby": hint && `${id}-hint` })}
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}

export function TextArea({ label, hint, ...area }: Labelled & TextareaHTMLAttributes) {
  return (
    <Frame label={label} hint={hint}>
      {(ids) => <textarea rows={4} {...ids} {...area} />}
    </Frame>
  );
}

interface ChoiceProps extends Labelled, SelectHTMLAttributes {
  /** Pairs of value and text. */
  options: (readonly [string, string])[];
}

/** A menu under a visible label. */
export function Choice({ label, hint, options, ...select }: ChoiceProps) {
  return (
    <Frame label={label} hint={hint}>
      {(ids) => (
        <select {...ids} {...select}>
          {options.map(([key, text]) => (
            <option key={key} value={key}>
              {text}
            </option>
          ))}
        </select>
      )}
    </Frame>
  );
}
