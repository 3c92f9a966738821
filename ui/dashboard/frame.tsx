/** @jsxImportSource hono/jsx */
import { raw } from "hono/html";
import { number, type Tone } from "./parts/basics.tsx";
import { Icon, type IconName } from "./parts/icon.tsx";
import type { Page } from "./view.ts";

/** What the navigation counts, by path. */
export type Counts = Record<string, { count: number; tone: Tone; meaning: string } | undefined>;

const SECTIONS: [path: string, name: string, icon: IconName][] = [
  ["/", "Overview", "home"],
  ["/fleet", "Fleet", "fleet"],
  ["/conflicts", "Conflicts", "conflict"],
  ["/pipeline", "Pipeline", "pipeline"],
  ["/landing", "Landing", "landing"],
  ["/spend", "Spend", "spend"],
  ["/history", "History", "history"],
];

/** The document that every path gives. It holds no data: its script signs in, and then asks for the view. */
export function Shell({ modules }: { modules: string[] }) {
  return (
    <>
      {raw("<!doctype html>")}
      <html lang="en">
        <head>
          <meta charset="utf-8" />
          <meta name="viewport" content="width=device-width, initial-scale=1" />
          <title>fmg</title>
          <link rel="icon" href="/assets/icon.svg" />
          <link rel="stylesheet" href="/assets/style.css" />
          <script defer src="/assets/idiomorph.js"></script>
          {modules.map((name) => <script key={name} type="module" src={`/assets/${name}`}></script>)}
        </head>
        <body>
          <a class="skip" href="#main">Skip to the content</a>
          <div id="app"></div>
          <div id="signed-out" class="empty" hidden>
            <img src="/assets/icon.svg" alt="" width={40} height={40} />
            <h1>You are not signed in</h1>
            <p>A sign-in lasts until its server stops. Open the link that this prints:</p>
            <code class="command">fmg ui</code>
          </div>
          <noscript>The dashboard needs JavaScript.</noscript>
          <div id="toast" role="status"></div>
        </body>
      </html>
    </>
  );
}

/** A view with the navigation around it. */
export function Frame({ page, path, project, counts }: { page: Page; path: string; project: string; counts: Counts }) {
  const here = page.parent?.[1] ?? `/${path.split("/")[1]}`;
  return (
    <>
      <aside class="sidebar" id="sidebar">
        <a class="brand" href="/">
          <img src="/assets/icon.svg" alt="" width={22} height={22} />
          <strong>fmg</strong>
          <span>{project}</span>
        </a>
        <nav aria-label="Sections">
          {SECTIONS.map(([to, name, icon], at) => (
            <a key={to} href={to} aria-current={to === here ? "page" : undefined} aria-keyshortcuts={String(at + 1)}>
              <Icon name={icon} />
              <span>{name}</span>
              {!!counts[to]?.count && (
                <span class={`pill ${counts[to].tone}`} title={counts[to].meaning}>{number(counts[to].count)}</span>
              )}
            </a>
          ))}
        </nav>
        <p class="keys">
          <span>
            <kbd>1</kbd>–<kbd>7</kbd> sections
          </span>
          <span>
            <kbd>j</kbd> <kbd>k</kbd> rows
          </span>
        </p>
        <div class="status">
          <span id="connection" role="status" data-kept></span>
          <button
            type="button"
            id="theme"
            title="Switch between light and dark"
            aria-label="Switch between light and dark"
          >
            <Icon name="theme" />
          </button>
        </div>
      </aside>
      <main id="main" tabindex={-1} data-title={`${page.title} · ${project} · fmg`}>
        <header class="page-head" id="page-head">
          <div>
            {page.parent && <a class="parent" href={page.parent[1]}>{page.parent[0]} /</a>}
            <h1>{page.title}</h1>
            {page.lead && <p class="lead">{page.lead}</p>}
          </div>
          <div class="actions">{page.actions}</div>
        </header>
        {page.body}
      </main>
    </>
  );
}
