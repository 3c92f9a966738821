import { dirname, resolve } from "node:path";
import * as v from "valibot";
import { integer, name } from "../../fields.ts";
import { replaceFile } from "../../platform/files.ts";
import { fs } from "../../platform/fs.ts";
import { modelTool } from "./model_tool.ts";

const LARGEST_FILE = 16 << 20;

const path = name(4096);

const readFile = modelTool({
  name: "read_file",
  needs: "read",
  description: "Read a text file, from line number `offset` for up to `limit` lines.",
  input: { path, offset: v.optional(integer(0, 1e9)), limit: v.optional(integer(1, 1e9)) },
  call: ({ path }) => ({ kind: "read", paths: [path] }),
  run({ path, offset, limit = Infinity }, { root, room }) {
    const bytes = contentOf(root, path), first = Math.max(1, offset ?? 1);
    if (bytes.includes(0)) throw new Error(`"${path}" is not a text file.`);
    const lines = new TextDecoder().decode(bytes).split(/(?<=\n)/);
    if (first > lines.length) throw new Error(`"${path}" has only ${lines.length} lines.`);
    let text = "", next = first;
    // The first line is always given, and 100 characters are left for the note.
    while (
      next <= lines.length && next < first + limit && (!text || text.length + lines[next - 1]!.length < room - 100)
    ) {
      text += lines[next++ - 1];
    }
    return next > lines.length ? text : `${text}[The file has ${lines.length} lines. Read on with offset ${next}.]`;
  },
});

const writeFile = modelTool({
  name: "write_file",
  needs: "edit",
  description: "Create a file, with its folders, or replace all of its text.",
  input: { path, content: v.string() },
  call: ({ path, content }) => ({ kind: "write", writes: [{ path, text: content }] }),
  run({ path, content }, { root }) {
    const file = resolve(root, path), old = fs.existsSync(file) ? contentOf(root, path).toString() : "";
    const mark = old.startsWith("\uFEFF") && !content.startsWith("\uFEFF") ? "\uFEFF" : "";
    save(file, mark + withLineEndsOf(old, content));
    return `Wrote ${path}.`;
  },
});

const editFile = modelTool({
  name: "edit_file",
  needs: "edit",
  description: "Replace exact text in a file. `old_text` must occur just once, unless `replace_all` is true.",
  input: { path, old_text: v.string(), new_text: v.string(), replace_all: v.optional(v.boolean()) },
  call: (edit) => ({ kind: "write", writes: [{ path: edit.path, text: edit.new_text, replaces: edit.old_text }] }),
  run({ path, old_text, new_text, replace_all }, { root }) {
    if (!old_text) throw new Error("old_text is empty. Give the text to replace, or use write_file.");
    // One character for each byte, so that all outside the edit stays as it is in any encoding.
    const file = contentOf(root, path).toString("latin1");
    const asBytes = (text: string) => Buffer.from(text).toString("latin1");
    const wanted = [withLineEndsOf(file, old_text), old_text].map(asBytes).find((text) => file.includes(text));
    if (!wanted) throw new Error(`old_text is not in "${path}". Read the file again, and copy the text exactly.`);
    const pieces = file.split(wanted), count = pieces.length - 1;
    if (count > 1 && !replace_all) {
      throw new Error(`old_text is in "${path}" ${count} times. Add the lines around it, or set replace_all.`);
    }
    if (count * new_text.length > LARGEST_FILE) throw new Error(`That would make "${path}" larger than 16 MiB.`);
    save(resolve(root, path), Buffer.from(pieces.join(asBytes(withLineEndsOf(file, new_text))), "latin1"));
    return `Edited ${path} in ${count === 1 ? "one place" : `${count} places`}.`;
  },
});

const deleteFile = modelTool({
  name: "delete_file",
  needs: "edit",
  description: "Delete one file.",
  input: { path },
  call: ({ path }) => ({ kind: "write", writes: [{ path, deletes: true }] }),
  async run({ path }, { root, guard }) {
    // The file's folder is judged too: a link outside the worktree may point to a file inside it.
    const file = resolve(root, path), refusal = await guard.judge({ kind: "read", paths: [dirname(file)] });
    if (refusal) throw new Error(refusal.reason);
    fs.unlinkSync(file);
    return `Deleted ${path}.`;
  },
});

/** The tools that read and change one file. */
export const FILE_TOOLS = [readFile, writeFile, editFile, deleteFile];

function contentOf(root: string, path: string): Buffer {
  const stat = fs.statSync(resolve(root, path), { throwIfNoEntry: false });
  if (!stat) throw new Error(`There is no file "${path}". list_files shows what there is.`);
  if (!stat.isFile()) throw new Error(`"${path}" is not a file.`);
  if (stat.size > LARGEST_FILE) throw new Error(`"${path}" is larger than 16 MiB.`);
  return fs.readFileSync(resolve(root, path));
}

/** Writes all of `content` or, as on a full disk, none. A file keeps its mode, and a link to it stays a link. */
function save(path: string, content: string | Buffer): void {
  const before = fs.statSync(path, { throwIfNoEntry: false });
  fs.mkdirSync(dirname(path), { recursive: true });
  replaceFile(before ? fs.realpathSync(path) : path, content, before?.mode ?? 0o666);
}

/** Models write "\n" whatever the file uses. */
function withLineEndsOf(file: string, text: string): string {
  return file[file.indexOf("\n") - 1] === "\r" ? text.replace(/\r?\n/g, "\r\n") : text;
}
