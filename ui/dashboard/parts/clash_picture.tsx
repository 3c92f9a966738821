/** @jsxImportSource hono/jsx */
import type { Party } from "../../../core/overview/named_conflicts.ts";
import type { Collision } from "../collisions.ts";
import { clipped, counted, hueOf, initialOf, toneOf } from "./basics.tsx";

const WIDTH = 560, MOST_PARTIES = 14, NODE = 15;

const keyOf = ({ agent_id, name }: Party) => agent_id ?? name;

/** Who clashes with whom: the parties on a ring, and a line for each pair in the colour of its worst conflict. */
export function ClashPicture({ collisions }: { collisions: Collision[] }) {
  // The collisions come worst first, so these are the parties to the worst, and partners stand side by side.
  const everyone = [
    ...new Map(collisions.flatMap(({ parties }) => parties.map((party) => [keyOf(party), party]))).values(),
  ];
  const parties = everyone.slice(0, MOST_PARTIES),
    height = parties.length <= 2 ? 110 : Math.min(340, 150 + 20 * parties.length);
  const places = new Map(parties.map((party, at) => {
    const angle = Math.PI + 2 * Math.PI * (at + (parties.length > 2 ? 0.5 : 0)) / parties.length;
    const [across, down] = [Math.cos(angle), Math.sin(angle)];
    return [keyOf(party), {
      x: Math.round(WIDTH / 2 + 150 * across),
      y: Math.round(height / 2 + (height / 2 - 42) * down),
      across,
      down,
    }];
  }));
  const drawn = collisions.filter(({ parties }) => parties.every((party) => places.has(keyOf(party))));
  const pairs = [...Map.groupBy(drawn, ({ parties }) => parties.map(keyOf).sort().join(" ")).values()].reverse();
  return (
    <figure class="picture">
      <svg viewBox={`0 0 ${WIDTH} ${height}`} role="group" aria-label="Who clashes with whom">
        {pairs.map((pair) => {
          const { id, severity, subject, parties } = pair[0]!,
            [from, to] = parties.map((party) => places.get(keyOf(party))!);
          const bend = { x: (from!.x + to!.x + WIDTH / 2) / 3, y: (from!.y + to!.y + height / 2) / 3 };
          const path = from === to
            ? `M${from!.x} ${from!.y}c-40 -50 40 -50 0 0`
            : `M${from!.x} ${from!.y}Q${bend.x} ${bend.y} ${to!.x} ${to!.y}`;
          const middle = { x: (from!.x + to!.x) / 4 + bend.x / 2, y: (from!.y + to!.y) / 4 + bend.y / 2 };
          const words = `${severity}: ${parties[0].name} and ${parties[1].name}, on ${subject}`;
          return (
            <a key={id} href={`/conflicts/${id}`} class={`edge ${toneOf(severity)}`} aria-label={words} tabindex={-1}>
              <title>{words}{pair.length > 1 && `, and ${pair.length - 1} more`}</title>
              <path class="reach" d={path} />
              <path d={path} />
              {pairs.length === 1 && <text x={middle.x} y={middle.y - 10}>{clipped(subject, 34)}</text>}
            </a>
          );
        })}
        {parties.map((party) => {
          const { x, y, across, down } = places.get(keyOf(party))!, isAside = Math.abs(across) > 0.3;
          const label = isAside
            ? { x: x + Math.sign(across) * (NODE + 7), y: y + 4 }
            : { x, y: y + 4 + Math.sign(down) * (NODE + 12) };
          return (
            <g key={keyOf(party)} class={`node ${party.agent_id ? hueOf(party.name) : "grey"}`}>
              <title>{party.name}</title>
              <circle cx={x} cy={y} r={NODE} />
              <text class="initial" x={x} y={y + 4.5}>{initialOf(party.name)}</text>
              <text x={label.x} y={label.y} text-anchor={isAside ? across > 0 ? "start" : "end" : "middle"}>
                {clipped(party.name, 15)}
              </text>
            </g>
          );
        })}
      </svg>
      <figcaption>
        <span class="key red">High: blocks acceptance</span>
        <span class="key amber">Medium: worth a word</span>
        {everyone.length > parties.length && <span>and {counted(everyone.length - parties.length, "other")}</span>}
      </figcaption>
    </figure>
  );
}
