/** @jsxImportSource hono/jsx */
import type { Child } from "hono/jsx";
import { type DeclaredScope, formatScope, isDestructive, type Scope } from "../../../core/conflicts/scope.ts";
import { shortId } from "../../../core/ledger/ids.ts";
import { Icon, type IconName } from "./icon.tsx";

/** A meaning that has a colour. */
export type Tone = "red" | "amber" | "green" | "blue" | "violet" | "grey";

const TONES: Record<Exclude<Tone, "grey">, RegExp> = {
  red: /^(high|failed|rejected|returned|denied|unverified|blocked|missing)$/,
  amber: /^(medium|waiting|paused|stranded|interrupted|overridden|coordinating|stale)$/,
  green: /^(validated|accepted|done|verified|resolved|passed|approved|ok)$/,
  blue: /^(in_progress|provisional|running|claimed|ready|started|landing)$/,
  violet: /^(committed|landed)$/,
};

const WORDS: Record<string, string> = { intent: "declared", provisional: "in review", committed: "landed" };

/** The colour of a status or a severity. */
export function toneOf(status: string): Tone {
  return (Object.keys(TONES) as (keyof typeof TONES)[]).find((tone) => TONES[tone].test(status.toLowerCase())) ??
    "grey";
}

/** A status or a severity. */
export function Badge({ of, tone }: { of: string; tone?: Tone }) {
  const word = of.toLowerCase();
  return <span class={`badge ${tone ?? toneOf(of)}`}>{WORDS[word] ?? word.replaceAll("_", " ")}</span>;
}

/** A titled panel. */
export function Card(props: { title: string; count?: number; aside?: Child; children: Child }) {
  const id = `card-${props.title.toLowerCase().replace(/\W+/g, "-")}`;
  return (
    <section class="card" id={id} aria-label={props.title}>
      <header>
        <h2>{props.title}</h2>
        {!!props.count && <span class="count">{number(props.count)}</span>}
        <span class="aside">{props.aside}</span>
      </header>
      {props.children}
    </section>
  );
}

/** One line of a list, which leads somewhere if it has a path. */
export function Row(props: { id?: string; to?: string; mark?: Child; title: Child; detail?: Child; end?: Child }) {
  const Tag = props.to ? "a" : "div";
  return (
    <Tag class="row" id={props.id} href={props.to}>
      {props.mark}
      <span class="row-text">
        <span class="row-title">{props.title}</span>
        {props.detail && <span class="row-detail">{props.detail}</span>}
      </span>
      <span class="row-end">{props.end}</span>
    </Tag>
  );
}

/** An icon on a coloured disc. */
export function Mark({ icon, tone }: { icon: IconName; tone: Tone }) {
  return (
    <span class={`mark ${tone}`}>
      <Icon name={icon} />
    </span>
  );
}

/** Says why there is nothing here, and what would change that. */
export function Empty(props: { icon: IconName; title: string; command?: string; children?: Child }) {
  return (
    <div class="empty">
      <Icon name={props.icon} />
      <strong>{props.title}</strong>
      {props.children && <p>{props.children}</p>}
      {props.command && <code class="command">{props.command}</code>}
    </div>
  );
}

/** Something to know before reading on. */
export function Notice({ tone, children }: { tone: Tone; children: Child }) {
  return (
    <div class={`notice ${tone}`}>
      <Icon name={tone === "green" || tone === "violet" ? "check" : "warning"} />
      <div>{children}</div>
    </div>
  );
}

/** A moment. The browser puts it into words, and keeps them current. */
export function Time({ at }: { at: string }) {
  return <time datetime={at}>{at.slice(0, 16).replace("T", " ")}</time>;
}

/** Which of eight colours a name has. */
export function hueOf(name: string): string {
  return `hue-${[...name].reduce((sum, letter) => (sum * 31 + letter.codePointAt(0)!) % 9973, 7) % 8}`;
}

/** A name's first letter or digit. */
export function initialOf(name: string): string {
  return /[\p{L}\p{N}]/u.exec(name)?.[0].toUpperCase() ?? "?";
}

/** An agent's initial on its colour. */
export function Avatar({ name }: { name: string }) {
  return <span class={`avatar ${hueOf(name)}`} aria-hidden="true">{initialOf(name)}</span>;
}

/** A scope, with what is done to it. */
export function ScopeTag({ scope, claimed }: { scope: Scope | DeclaredScope; claimed?: boolean }) {
  const operation = "operation" in scope ? scope.operation : null;
  return (
    <code class={claimed ? "scope claimed" : "scope"} title={claimed ? "Claimed" : undefined}>
      <bdi>{formatScope(scope)}</bdi>
      {operation && <em class={isDestructive(operation) ? "destructive" : undefined}>{operation}</em>}
    </code>
  );
}

/** An id or a commit, as short as commands take it. */
export function Id({ of }: { of: string }) {
  return <code class="id" title={of}>{shortId(of)}</code>;
}

/** Words in which what stands between backticks is code. */
export function Sentence({ text }: { text: string }) {
  return <>{text.split(/`([^`\n]+)`/).map((part, at) => at % 2 ? <code key={at} class="name">{part}</code> : part)}</>;
}

/** Labelled values. Those with no value are left out. */
export function Facts({ of }: { of: Record<string, Child> }) {
  const given = Object.entries(of).filter(([, value]) =>
    value !== null && value !== undefined && value !== false && value !== ""
  );
  return <dl class="facts">{given.map(([label, value]) => [<dt key="dt">{label}</dt>, <dd key="dd">{value}</dd>])}</dl>;
}

/** Links between the parts of one screen. */
export function Tabs({ label, tabs }: { label: string; tabs: { name: string; to: string; isOn: boolean }[] }) {
  return (
    <nav class="tabs" aria-label={label}>
      {tabs.map(({ name, to, isOn }) => (
        <a key={to} href={to} aria-current={isOn ? "page" : undefined} data-stay>{name}</a>
      ))}
    </nav>
  );
}

/** A count with its thousands marked. */
export function number(value: number): string {
  return Math.round(value).toLocaleString("en-US");
}

/** A count and its noun. */
export function counted(value: number, noun: string): string {
  return `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
}

/** US dollars, with more places for small sums. */
export function dollars(usd: number): string {
  return `$${usd.toFixed(usd > 0 && usd < 0.1 ? 4 : 2)}`;
}

/** The start of a text that may be long. */
export function clipped(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length - 1).toWellFormed()}…` : text;
}
