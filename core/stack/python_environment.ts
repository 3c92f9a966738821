// A virtual environment cannot be copied into a worktree, and an editable install in it names one checkout's code.
import { basename, delimiter, dirname, isAbsolute, join, relative } from "node:path";
import { mainCheckout } from "../config/locations.ts";
import type { Repository } from "../git/repository.ts";
import { DISK } from "../guard/disk.ts";
import { findProgram } from "../platform/find_program.ts";

const ENVIRONMENT_FOLDERS = [".venv", "venv", "env"];

const LISTS_PACKAGES =
  /(^|\/)(pyproject\.toml|setup\.(py|cfg)|Pipfile|(Pipfile|uv|poetry|pdm)\.lock|requirements.*\.(txt|in))$/;

/** The files that some work changed, and where it was done. */
export interface Work {
  files: string[];
  worktree: string;
}

/**
 * The variables under which `program` finds the project's Python packages from the worktree at `root`, and imports that
 * worktree's code where another checkout's is installed. They are none for a project that has neither need.
 * `work` is what the worktree holds beyond the main checkout: packages that it added are in its own environment.
 */
export function pythonEnvironment(root: string, program = "python3", work: Work[] = []): Record<string, string> {
  const repository = DISK.repositoryAt(root), variables: Record<string, string> = {};
  if (!repository) return variables;
  const chosen = chooseEnvironment(repository, work);
  if (chosen) variables.PATH = prepend([join(chosen, "bin")], process.env.PATH);
  if (chosen && process.env.VIRTUAL_ENV) variables.VIRTUAL_ENV = chosen;

  const programs = [program, "python3"].flatMap((name) => findProgram(name, root) ?? []);
  const prefixes = [chosen, ...programs.map((path) => dirname(dirname(path))), join(process.env.HOME ?? "/", ".local")];
  const own = [...new Set(prefixes)].flatMap((prefix) => prefix ? editableFolders(prefix) : []).flatMap((folder) => {
    const checkout = otherCheckout(repository, folder);
    return checkout ? join(repository.root, relative(checkout, DISK.realPath(folder))) : [];
  });
  if (own.length > 0) variables.PYTHONPATH = prepend([...new Set(own)], process.env.PYTHONPATH);
  return variables;
}

/** The same for a worker's shell, which is lent no other checkout's environment: `pip install -e .` would repoint that. */
export function shellEnvironment(root: string): Record<string, string> {
  const variables = pythonEnvironment(root), { PYTHONPATH } = variables;
  if (variables.PATH?.startsWith(`${DISK.realPath(root)}/`)) return variables;
  return PYTHONPATH ? { PYTHONPATH } : {};
}

/** A program such as `.venv/bin/pytest`, where the worktree at `root` lacks that environment, is the main checkout's. */
export function borrowProgram(root: string, program: string): string {
  const repository = DISK.repositoryAt(root);
  if (!repository || isAbsolute(program) || !program.includes("/") || DISK.kind(join(root, program))) return program;
  const borrowed = join(mainCheckout(repository), program);
  return isEnvironment(dirname(dirname(borrowed))) ? borrowed : program;
}

/**
 * The worktree's own environment, else that of the last work to change the packages, else the main checkout's. One that
 * the user has activated stays, unless it is another checkout's.
 */
function chooseEnvironment(repository: Repository, work: Work[]): string | undefined {
  const { VIRTUAL_ENV, CONDA_PREFIX, CONDA_DEFAULT_ENV } = process.env;
  const active = VIRTUAL_ENV || CONDA_DEFAULT_ENV !== "base" && CONDA_PREFIX;
  if (active && !otherCheckout(repository, active)) return undefined;
  const lenders = work.filter(({ files }) => files.some((file) => LISTS_PACKAGES.test(file))).toReversed();
  const checkouts = [
    repository.root,
    ...lenders.map(({ worktree }) => worktree),
    ...active ? [] : [mainCheckout(repository)],
  ];
  return checkouts.values().map(environmentIn).find(Boolean);
}

/** The environment at the top of a checkout or, as in `backend/.venv`, the only one that is a folder down. */
function environmentIn(checkout: string): string | undefined {
  const within = (folder: string) => ENVIRONMENT_FOLDERS.map((name) => join(folder, name)).find(isEnvironment);
  const top = within(checkout);
  if (top) return top;
  const below = DISK.list(checkout).flatMap((name) => within(join(checkout, name)) ?? []);
  return below.length === 1 ? below[0] : undefined;
}

/** One that was made on another machine, or for a Python that is gone, does not count. */
function isEnvironment(folder: string): boolean {
  return ["pyvenv.cfg", "bin/python3"].every((name) => DISK.kind(join(folder, name)) === "file");
}

/** The folders that an installation imports from in place: those in its .pth files and in setuptools' finders. */
function editableFolders(prefix: string): string[] {
  const versions = DISK.list(join(prefix, "lib")).filter((name) => /^(python|pypy)\d/.test(name));
  return versions.map((version) => join(prefix, "lib", version, "site-packages")).flatMap((packages) =>
    DISK.list(packages).flatMap((name) => {
      const read = () => DISK.read(join(packages, name)) ?? "";
      if (name.endsWith(".pth")) return read().split(/\r?\n/).filter(isAbsolute);
      if (!/^__editable__.*\.py$/.test(name)) return [];
      const mapping = /^MAPPING\b.*/m.exec(read())?.[0] ?? "";
      return [...mapping.matchAll(/'(\w+)': (['"])(.*?)\2/g)].flatMap(([, module, , path]) =>
        basename(path!) === module ? dirname(path!) : []
      );
    })
  );
}

/** The top of the repository's other checkout that holds `path`, if one does. */
function otherCheckout({ root, commonDir }: Repository, path: string): string | undefined {
  const holder = DISK.repositoryAt(path);
  return holder?.commonDir === commonDir && holder.root !== root ? holder.root : undefined;
}

function prepend(folders: string[], list: string | undefined): string {
  return [...folders, ...list ? [list] : []].join(delimiter);
}
