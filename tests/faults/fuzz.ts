// deno task fuzz [--binary] [--seconds N] [--seed N] [NAME...]: gives each parser spoilt samples for that long, and
// reports crashes and inputs whose time grows faster than their length. With --binary they go through dist/fmg.
import { parseArgs } from "node:util";
import { Sandbox } from "../harness.ts";
import { commandsIn } from "./commands.ts";
import { crashOf, parsersIn, PIECES, spoil } from "./parsers.ts";

const { values: flags, positionals: names } = parseArgs({
  options: {
    binary: { type: "boolean" },
    seconds: { type: "string", default: "10" },
    seed: { type: "string", default: "1" },
  },
  allowPositionals: true,
});
let state = Number(flags.seed) * 7919;
const random = (bound) => Math.floor((state = state * 48271 % 2147483647) / 2147483647 * bound);

/** Each is four times the last. An input goes on to the next only while it is quick, so none runs for long. */
const LENGTHS = [250, 1000, 4000, 16_000, 64_000, 256_000], NOTICEABLE_MS = 60, TOO_LONG_MS = 3000;

async function timeOf(parse, text) {
  // This process's own CPU time is steadier than the clock, but leaves out a command's.
  const now = () => flags.binary ? performance.now() : process.cpuUsage().user / 1000;
  const before = now(), crash = await crashOf(parse, text);
  return { crash, ms: now() - before };
}

/** Repeats a piece at one place in the sample, or in all that comes before it, more and more often. */
async function pump(sample, parse, longest) {
  const at = random(sample.length + 1), cut = [0, 0, 1, 5, sample.length][random(5)];
  const piece = random(4) ? PIECES[random(PIECES.length)] : sample.slice(Math.max(0, at - 1 - random(30)), at) || " ";
  const textOf = (length) => sample.slice(0, at) + piece.repeat(length / piece.length) + "x" + sample.slice(at + cut);
  const place = `${JSON.stringify(piece)} after ${JSON.stringify(sample.slice(Math.max(0, at - 20), at))}`;
  for (const length of LENGTHS.filter((length) => length <= longest)) {
    const { crash, ms } = await timeOf(parse, textOf(length));
    if (crash) return [String(crash), `${place}: ${crash.stack}`];
    if (ms < NOTICEABLE_MS) continue;
    // A collection or a compilation may have fallen into that run, so the least of several counts.
    const least = async (text) => Math.min((await timeOf(parse, text)).ms, (await timeOf(parse, text)).ms);
    const [short, long] = [await least(textOf(length / 4)), ms > 1000 ? ms : await least(textOf(length))];
    if (long < NOTICEABLE_MS || long < Math.min(9 * short, TOO_LONG_MS)) continue;
    return [piece, `${place}, cutting ${cut}: ${Math.round(long)} ms at ${length} characters`];
  }
}

const sandbox = new Sandbox();
try {
  const parsers = await parsersIn(sandbox.repo()), targets = flags.binary ? commandsIn(sandbox, parsers) : parsers;
  for (const [name, [sample, parse, longest = Infinity]] of Object.entries(targets)) {
    if (names.length > 0 && !names.includes(name)) continue;
    const found = new Map();
    let runs = 0;
    for (const end = Date.now() + flags.seconds * 1000; Date.now() < end; runs++) {
      const edits = Array.from({ length: 1 + random(4) }, () => [random(1e4), random(3) ** 3, random(1e4), random(4)]);
      const text = spoil(sample, edits), crash = await crashOf(parse, text);
      if (crash) found.set(String(crash), `${JSON.stringify(text)}: ${crash.stack}`);
      const slow = runs % (flags.binary ? 40 : 5) === 4 && await pump(sample, parse, longest);
      if (slow) found.set(...slow);
    }
    console.log(`${name}: ${runs} runs`);
    for (const finding of found.values()) console.log(`  ${finding.split("\n").slice(0, 3).join(" ")}`);
    if (found.size > 0) process.exitCode = 1;
  }
} finally {
  await sandbox.remove();
}
