// Parsing is most of a first scan and nearly all of a first index, so a long queue is shared with other threads.
import { MAX_SOURCE_BYTES } from "./read_source.ts";
import { read, type Reading } from "./reading.ts";

interface Job {
  reading: Reading;
  resolve(text: string | Promise<string>): void;
}

interface Thread {
  worker: Worker;
  /** What it was sent and has not answered, oldest first. */
  jobs: Job[];
}

/** Starting a thread takes as long as parsing a third of this. */
const BYTES_PER_THREAD = 128 * 1024;
/** A thread takes about 60 MB, and a scan needs its memory for the facts. */
const MOST_THREADS = { facts: 1, summary: 3 };

const queue: Job[] = [], threads = new Set<Thread>();
/** Files still being fetched. That is quick, and parsing waits for most of them, to know how much there is to share. */
let fetching = 0;
let isTurnDue = false, spareCores = navigator.hardwareConcurrency - 1;

/** A file's facts or summary as text, or undefined if its bytes are missing or too many. */
export async function readWhenFetched(
  path: string,
  fetched: Promise<Uint8Array | null>,
  wanted: Reading["wanted"],
): Promise<string | undefined> {
  fetching++;
  const bytes = await fetched.finally(() => {
    fetching--;
    scheduleTurn();
  });
  if (!bytes || bytes.length > MAX_SOURCE_BYTES) return undefined;
  return await new Promise((resolve) => queue.push({ reading: { path, bytes, wanted }, resolve }));
}

function scheduleTurn(): void {
  if (!isTurnDue) setImmediate(takeTurn);
  isTurnDue = true;
}

/** Tops up the threads and parses one file here. Between turns, their answers and new files come in. */
async function takeTurn(): Promise<void> {
  isTurnDue = false;
  if (fetching > queue.length) return;
  if (queue.length === 0) {
    if ([...threads].every(({ jobs }) => jobs.length === 0)) threads.forEach(dismiss);
    return;
  }
  shareOut();
  const { reading, resolve } = queue.shift()!, text = read(reading);
  isTurnDue = true;
  resolve(text);
  await Promise.allSettled([text]);
  setImmediate(takeTurn);
}

function shareOut(): void {
  const waiting = bytesOf(queue), most = Math.min(spareCores, MOST_THREADS[queue[0]!.reading.wanted]);
  while (queue.length > 1 && threads.size < Math.min(most, Math.floor(waiting / BYTES_PER_THREAD))) startThread();
  const share = (waiting + bytesOf([...threads].flatMap(({ jobs }) => jobs))) / (threads.size + 1);
  for (const { worker, jobs } of threads) {
    for (let room = share - bytesOf(jobs); queue.length > 1 && room >= bytesOf(queue.slice(-1)) / 2;) {
      const job = queue.pop()!;
      jobs.push(job);
      room -= job.reading.bytes.length;
      // The bytes are a view of a larger buffer, all of which would be sent.
      worker.postMessage({ ...job.reading, bytes: new Uint8Array(job.reading.bytes) });
    }
  }
}

function startThread(): void {
  const worker = new Worker(new URL("./reading_thread.ts", import.meta.url), { type: "module" });
  const thread: Thread = { worker, jobs: [] };
  threads.add(thread);
  // Its jobs come back to this thread, which either manages them or fails with the real error.
  const giveUp = () => {
    spareCores = 0;
    dismiss(thread);
    scheduleTurn();
  };
  worker.onerror = (event) => (event.preventDefault(), giveUp());
  worker.onmessage = ({ data }: MessageEvent<string | null>) => {
    if (data === null) return giveUp();
    thread.jobs.shift()?.resolve(data);
    scheduleTurn();
  };
}

function dismiss(thread: Thread): void {
  threads.delete(thread);
  thread.worker.terminate();
  queue.push(...thread.jobs.splice(0));
}

function bytesOf(jobs: Job[]): number {
  return jobs.reduce((sum, { reading }) => sum + reading.bytes.length, 0);
}
