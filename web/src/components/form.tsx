import type { ComponentChildren, InputHTMLAttributes } from "preact";
import { useEffect, useId, useRef, useState } from "preact/hooks";
import { useAction } from "../lib/async";
import { Icon } from "./icon";
import { ErrorNotice } from "./states";

/** Gives the text of the form's field of that name. */
export type Fields = (name: string) => string;

interface FormProps {
  action: string;
  danger?: boolean;
  onSubmit: (field: Fields) => Promise<unknown>;
  onCancel?: () => void;
  children?: ComponentChildren;
}

/** Shows why a submission failed and keeps what was typed; empties itself after a success. */
export function Form({ action, danger, onSubmit, onCancel, children }: FormProps) {
  const { busy, error, run } = useAction();
  return (
    <form
      class="form"
      onSubmit={(event) => {
        event.preventDefault();
        if (busy) return;
        const form = event.currentTarget;
        const data = new FormData(form);
        run(async () => {
          await onSubmit((name) => (data.get(name) as string | null) ?? "");
          form.reset();
        });
      }}
    >
      {children}
      <ErrorNotice error={error} />
      <div class="row">
        <button class={danger ? "danger" : "primary"} aria-disabled={busy}>
          {action}
        </button>
        {onCancel && (
          <button type="button" onClick={onCancel}>
            Cancel
          </button>
        )}
      </div>
    </form>
  );
}

export function Field(props: { label: string; hint?: string } & InputHTMLAttributes) {
  const { label, hint, ...input } = props;
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <input id={id} required aria-describedby={hint && `${id}-hint`} {...input} />
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}

interface SelectProps {
  label: string;
  value: string;
  /** Pairs of value and text. */
  options: (readonly [string, string])[];
  onChange: (value: string) => void;
}

export function Select({ label, value, options, onChange }: SelectProps) {
  return (
    <select aria-label={label} value={value} onChange={(e) => onChange(e.currentTarget.value)}>
      {options.map(([key, text]) => (
        <option key={key} value={key}>
          {text}
        </option>
      ))}
    </select>
  );
}

export function Check(props: { label: string; on: boolean; onChange: (on: boolean) => void }) {
  return (
    <label class="check">
      <input
        type="checkbox"
        checked={props.on}
        onChange={(event) => props.onChange(event.currentTarget.checked)}
      />
      {props.label}
    </label>
  );
}

/** Open for as long as it is rendered. */
export function Dialog(props: { title: string; onClose: () => void; children: ComponentChildren }) {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => {
    const element = dialog.current;
    element?.showModal();
    // Closing, unlike removing, gives the focus back to what opened it.
    return () => element?.close();
  }, []);
  return (
    <dialog ref={dialog} aria-label={props.title} onClose={props.onClose}>
      <h2>{props.title}</h2>
      {props.children}
      <button type="button" class="quiet close" aria-label="Close" onClick={props.onClose}>
        <Icon name="cross" />
      </button>
    </dialog>
  );
}

/** A button whose action is confirmed, and perhaps given details, in a dialog. */
export function ConfirmButton(
  props: FormProps & { title: string; label?: string; primary?: boolean },
) {
  const [open, setOpen] = useState(false);
  const close = () => setOpen(false);
  return (
    <>
      <button class={props.primary ? "primary" : undefined} onClick={() => setOpen(true)}>
        {props.label ?? props.action}
      </button>
      {open && (
        <Dialog title={props.title} onClose={close}>
          <Form
            {...props}
            onSubmit={(field) => props.onSubmit(field).then(close)}
            onCancel={close}
          />
        </Dialog>
      )}
    </>
  );
}

/** Text to take away, such as a token or a link. Browsers give a clipboard only to secure pages. */
export function Copyable({ label, text }: { label: string; text: string }) {
  const [copied, setCopied] = useState("");
  return (
    <div class="row copyable">
      <input readOnly aria-label={label} value={text} onFocus={(e) => e.currentTarget.select()} />
      {isSecureContext && (
        <button
          type="button"
          onClick={() => void navigator.clipboard.writeText(text).then(() => setCopied(text))}
        >
          <Icon name={copied === text ? "check" : "copy"} />
          {copied === text ? "Copied" : "Copy"}
        </button>
      )}
    </div>
  );
}

export function NewPasswordField({ label }: { label: string }) {
  return (
    <Field
      label={label}
      name="password"
      type="password"
      autocomplete="new-password"
      minLength={8}
      hint="At least 8 characters."
    />
  );
}

export function Search(props: { label: string; value: string; onChange: (text: string) => void }) {
  return (
    <label class="search">
      <Icon name="search" />
      <input
        type="search"
        aria-label={props.label}
        placeholder={props.label}
        value={props.value}
        onInput={(event) => props.onChange(event.currentTarget.value)}
      />
    </label>
  );
}
