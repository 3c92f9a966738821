import type { DecisionStatus } from "../decisions.ts";

/** adr-tools long wrote "Superceded". */
const SUPERSEDED = /^\W*(?:super[sc]eded|replaced|reemplazad[oa]|sustituid[oa])\b(.*)$/im;

const OTHERS: [DecisionStatus, RegExp][] = [
  ["deprecated", /^\W*(deprecated|obsolet[eoa]|retired)\b/im],
  ["rejected", /^\W*(rejected|declined|rechazad[oa])\b/im],
  ["withdrawn", /^\W*(withdrawn|abandoned)\b/im],
  ["accepted", /^\W*(accepted|approved|aceptad[oa])\b/im],
  ["proposed", /^\W*(proposed|draft|pending|on hold|postponed|deferred|(in|under) review|propuest[oa]|borrador)\b/im],
];

/** Reads a status as people write it. `successor` is the id, file name or number that follows "superseded by". */
export function readStatus(written: string): { status: DecisionStatus; successor?: string } {
  // A date may come first, as in "2024-05-01: accepted", or the earlier status, as in "Accepted, superseded by 5".
  const text = written.slice(0, 2000).replace(/^\W*\d{4}-\d\d-\d\d/gm, "").replace(
    /[,;(] *(?=super[sc]eded by)/gi,
    "\n",
  );
  const rest = SUPERSEDED.exec(text)?.[1];
  if (rest === undefined) return { status: OTHERS.find(([, pattern]) => pattern.test(text))?.[0] ?? "accepted" };
  const successor = /dec_[0-9a-f]{32}/.exec(rest) ?? /[^\s/(\[]+\.md\b/i.exec(rest) ?? /\d+/.exec(rest);
  return { status: "superseded", successor: successor?.[0] };
}
