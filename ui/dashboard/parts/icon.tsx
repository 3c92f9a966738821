/** @jsxImportSource hono/jsx */

/** Strokes on a grid of 16. */
const ICONS = {
  home: "M2.5 7.5 8 2.5l5.5 5V13.5h-3.75V10h-3.5v3.5H2.5z",
  fleet:
    "M6 7.5a2.25 2.25 0 1 0 0-4.5 2.25 2.25 0 0 0 0 4.5zM2 13.5a4 4 0 0 1 8 0M10.5 3.2a2.25 2.25 0 0 1 0 4.1M12 10a4 4 0 0 1 2 3.5",
  conflict: "M9 1.5 3.5 9H8l-1 5.5L12.5 7H8z",
  pipeline: "M2 2.5h4v4H2zM10 9.5h4v4h-4zM4 6.5V10a1.5 1.5 0 0 0 1.5 1.5H10",
  landing:
    "M4.5 5.5v8M4.5 5.5a1.5 1.5 0 1 0 0-3 1.5 1.5 0 0 0 0 3zM12 11a1.5 1.5 0 1 0 0-3 1.5 1.5 0 0 0 0 3zM4.5 5.5c0 2.5 2.5 4 6 4",
  spend: "M3 13.5v-4M6.3 13.5v-7M9.7 13.5v-5M13 13.5v-11",
  history: "M8 14A6 6 0 1 0 8 2a6 6 0 0 0 0 12zM8 4.8V8l2.2 1.5",
  check: "M3.5 8.5l3 3 6-7",
  cross: "M4 4l8 8M12 4l-8 8",
  warning: "M8 2.2 14.2 13H1.8zM8 6.5v3M8 11.3v.2",
  document: "M4 1.8h5l3.5 3.5v9H4zM6.3 8.3h4M6.3 11h4",
  dot: "M8 10.5a2.5 2.5 0 1 0 0-5 2.5 2.5 0 0 0 0 5z",
  search: "M7 11.5a4.5 4.5 0 1 0 0-9 4.5 4.5 0 0 0 0 9zM10.3 10.3 14 14",
  theme: "M13.5 9.6A5.9 5.9 0 0 1 6.4 2.5a5.9 5.9 0 1 0 7.1 7.1z",
  swap: "M2.5 5.5h11l-2.5-2.5M13.5 10.5h-11L5 13",
};

/** A key of the icons. */
export type IconName = keyof typeof ICONS;

/** A small picture beside words that say the same. */
export function Icon({ name }: { name: IconName }) {
  return (
    <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={ICONS[name]} />
    </svg>
  );
}
