import { FmgError } from "../../fmg_error.ts";
import { sha256 } from "../../platform/sha256.ts";
import type { Entry } from "../client.ts";
import { canonicalJson, isFields } from "../dialect.ts";
import { missingFolders, readExactly, writeExactly } from "./client_file.ts";
import { type Address, type Format, type Found, splice } from "./format.ts";
import { jsonEntry, lacksJson, newJson } from "./json_format.ts";
import type { Receipt, Receipts, User } from "./receipts.ts";
import { markedBlock, markedLine, wholeFile } from "./text_formats.ts";
import { tomlTable } from "./toml_format.ts";

/** What happened to an entry. One is "kept" when it is still in use, or is not setup's to change. */
export type Status = "created" | "updated" | "unchanged" | "removed" | "kept" | "absent";

const FORMATS: Record<Entry["format"], Format> = {
  file: wholeFile,
  line: markedLine,
  block: markedBlock,
  json: jsonEntry,
  hook: jsonEntry,
  toml: tomlTable,
};

interface OpenFile {
  onDisk: string | null;
  /** The byte order mark, if it has one. */
  mark: string;
  text: string | null;
}

/** Whether two entries are in the same place. */
export function sameAddress(one: Address, other: Address): boolean {
  return one.path === other.path && one.at.join("\0") === other.at.join("\0");
}

/** Whether what is in a file does what the entry would. Users and clients add their own keys to an MCP entry. */
export function satisfies(actual: unknown, { value, part }: Entry): boolean {
  const covers = (have: unknown, want: unknown): boolean =>
    part === "mcp" && isFields(have) && isFields(want)
      ? Object.keys(want).every((key) => covers(have[key], want[key]))
      : canonicalJson(have) === canonicalJson(want);
  return covers(actual, value);
}

/** Changes to one client's files, made in memory so that they are written all together or not at all. */
export class Draft {
  readonly #files = new Map<string, OpenFile>();
  readonly receipts: Receipts;

  constructor(receipts: Receipts, readonly user: User, private force: boolean) {
    this.receipts = structuredClone(receipts);
  }

  /** The entry that is at that address now. */
  find(address: Address): Found | undefined {
    return this.#parsing(address, () => FORMATS[address.format].find(this.#open(address).text ?? "", address));
  }

  receiptFor(address: Address): Receipt | undefined {
    return this.receipts.entries.find((receipt) => sameAddress(receipt, address));
  }

  isUser({ client, repository }: User): boolean {
    return client === this.user.client && repository === this.user.repository;
  }

  /** The entries that this client has in this repository. */
  ownEntries(): Receipt[] {
    return this.receipts.entries.filter(({ users }) => users.some((user) => this.isUser(user)));
  }

  /** Whether what is at an address is setup's to change or remove, or already what it would write. */
  mayChange(entry: Address | Entry): boolean {
    const found = this.find(entry);
    return !found || this.force || this.receiptFor(entry)?.hash === hashOf(found.value) ||
      "value" in entry && satisfies(found.value, entry);
  }

  /** Makes changes as if by force. */
  forcing(change: () => void): void {
    const { force } = this;
    this.force = true;
    change();
    this.force = force;
  }

  /** Leaves an entry where it is, as no longer setup's. */
  forget({ path }: Address): Status {
    this.receipts.entries = this.receipts.entries.filter((receipt) => receipt.path !== path);
    delete this.receipts.files[path];
    return "kept";
  }

  /**
   * Puts an entry in place. What setup did not write is replaced only by force, and comes back with the removal. With
   * `wasSetUp`, an entry that is right but has no receipt counts as setup's own: the repository has moved since.
   */
  install(entry: Entry, wasSetUp: boolean): Status {
    const { value, ...address } = entry, file = this.#open(entry), found = this.find(entry);
    const earlier = this.receiptFor(entry), isCurrent = found && satisfies(found.value, entry);
    const receipt = earlier ?? { ...address, hash: "", users: [] };
    if (found && !isCurrent) this.#requireChangeable(entry, found, earlier);
    if (found && !earlier && !(isCurrent && wasSetUp)) receipt.displaced = file.text!.slice(found.start, found.end);
    if (!found) this.#add(file, entry);
    else if (!isCurrent) {
      file.text = splice(file.text!, found.start, found.end, FORMATS[entry.format].render(file.text!, entry, found));
    }
    receipt.hash = hashOf(isCurrent && !earlier ? found.value : value);
    receipt.users = [...receipt.users.filter((user) => !this.isUser(user)), this.user];
    if (!earlier) this.receipts.entries.push(receipt);
    return !found ? "created" : isCurrent ? "unchanged" : "updated";
  }

  /** Takes an entry out, unless another client or repository still uses it. */
  uninstall(address: Address): Status {
    const receipt = this.receiptFor(address);
    if (receipt) receipt.users = receipt.users.filter((user) => !this.isUser(user));
    if (receipt?.users.length) return "kept";
    const file = this.#open(address), found = this.find(address), { entries, files } = this.receipts;
    if (found && !receipt && !this.force) return "kept";
    const wasThereBefore = found && receipt?.displaced === file.text!.slice(found.start, found.end);
    if (found && !wasThereBefore) {
      this.#requireChangeable(address, found, receipt);
      if (receipt?.displaced) file.text = splice(file.text!, found.start, found.end, receipt.displaced);
      else this.#remove(file, address);
    }
    this.receipts.entries = entries.filter((other) => other !== receipt);
    if (!this.receipts.entries.some(({ path }) => path === address.path)) delete files[address.path];
    return wasThereBefore ? "kept" : found ? "removed" : "absent";
  }

  /** Writes the changed files. If one cannot be written, those before it are put back. */
  write(): void {
    const written: [string, OpenFile][] = [];
    try {
      for (const [path, file] of this.#files) {
        const text = file.text === null ? null : file.mark + file.text;
        if (text === file.onDisk) continue;
        if (readExactly(path) !== file.onDisk) {
          throw new FmgError("STATE_RACE", `Cannot change "${path}": another program is changing it. Try again.`);
        }
        this.receipts.folders.push(...missingFolders(path));
        writeExactly(path, text);
        written.push([path, file]);
      }
    } catch (error) {
      for (const [path, { onDisk }] of written) writeExactly(path, onDisk);
      throw error;
    }
  }

  #open({ path }: Address): OpenFile {
    if (!this.#files.has(path)) {
      const onDisk = readExactly(path), mark = onDisk?.startsWith("\uFEFF") ? "\uFEFF" : "";
      this.#files.set(path, { onDisk, mark, text: onDisk?.slice(mark.length) ?? null });
    }
    return this.#files.get(path)!;
  }

  #add(file: OpenFile, entry: Entry): void {
    const format = FORMATS[entry.format], notes = this.receipts.files[entry.path] ??= { blanks: {} };
    let text = file.text ?? "";
    const needsJson = format === jsonEntry && lacksJson(text);
    if (file.text === null || needsJson) notes.before = file.text;
    if (needsJson) text += newJson(text, entry);
    file.text = this.#parsing(entry, () => format.add(text, entry, notes.blanks));
  }

  /** A file that is left with no settings goes back to what it was. With no notes on it, it is taken to be setup's. */
  #remove(file: OpenFile, address: Address): void {
    const format = FORMATS[address.format], notes = this.receipts.files[address.path] ?? { before: null, blanks: {} };
    const text = format.remove(file.text!, address, notes.blanks), start = notes.before ?? "";
    const bare = format === jsonEntry ? start + newJson(start, address) : "";
    const isBare = text.replace(/\s/g, "") === bare.replace(/\s/g, "");
    file.text = isBare && notes.before !== undefined ? notes.before : text;
  }

  #requireChangeable({ path, at }: Address, found: Found, receipt: Receipt | undefined): void {
    const what = at.length > 0 ? `fmg's entry at "${at.join(".")}" in "${path}"` : `"${path}"`;
    if (found.entangled) {
      throw new FmgError("ALREADY_EXISTS", `Cannot change ${what}: ${found.entangled}. Take it out by hand.`);
    }
    if (this.force || receipt?.hash === hashOf(found.value)) return;
    const why = receipt ? "it was edited after setup wrote it" : "it differs from what setup would write";
    throw new FmgError("ALREADY_EXISTS", `Cannot change ${what}: ${why}. Add --force to change it anyway.`);
  }

  #parsing<Result>({ path }: Address, work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      const { name, message } = error as Error;
      if (name !== "SyntaxError" && name !== "RangeError") throw error;
      const why = name === "RangeError" ? "it is nested too deeply" : message;
      throw new FmgError("INVALID_INPUT", `Cannot use "${path}": ${why}. Correct it, then try again.`);
    }
  }
}

function hashOf(value: unknown): string {
  return sha256(canonicalJson(value));
}
