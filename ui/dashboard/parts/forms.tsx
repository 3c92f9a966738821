/** @jsxImportSource hono/jsx */
import type { Child } from "hono/jsx";
import { Icon } from "./icon.tsx";

/** What a form posts, and what it says once that has worked. */
export interface ActionProps {
  id: string;
  post: string;
  /** Sent along with what was typed. */
  fields?: Record<string, unknown>;
  label: string;
  done: string;
  look?: "primary" | "danger";
  /** A question to put first. */
  confirm?: string;
  children?: Child;
}

/** A form that calls the API. */
export function Action({ id, post, fields = {}, label, done, look, confirm, children }: ActionProps) {
  return (
    <form
      class="action"
      id={id}
      data-post={post}
      data-fields={JSON.stringify(fields)}
      data-done={done}
      data-confirm={confirm}
    >
      {children}
      <button type="submit" class={look}>{label}</button>
      <p class="form-error" role="alert" data-kept></p>
    </form>
  );
}

/** Text that must be given. */
export function Field({ name, label, hint }: { name: string; label: string; hint?: string }) {
  return (
    <label class="field">
      <span>{label}</span>
      <textarea name={name} rows={2} required maxlength={16_384} placeholder={hint}></textarea>
    </label>
  );
}

/** A search box, and any more filters. The page follows as they change. */
export function Filters(props: { label: string; value?: string; children?: Child }) {
  return (
    <form class="filters" id="filters" role="search" data-filter>
      <label class="search">
        <Icon name="search" />
        <input
          type="search"
          name="q"
          value={props.value}
          maxlength={200}
          placeholder={props.label}
          aria-label={props.label}
        />
        <kbd>/</kbd>
      </label>
      {props.children}
    </form>
  );
}

/** A filter with fixed choices, each a value and its name. */
export function Choice(props: { name: string; label: string; value?: string; choices: [string, string][] }) {
  return (
    <select name={props.name} aria-label={props.label}>
      {[["", props.label], ...props.choices].map(([value, name]) => (
        <option key={value} value={value} selected={value === (props.value ?? "")}>{name}</option>
      ))}
    </select>
  );
}
