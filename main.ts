import { findRepository } from "./core/git/repository.ts";
import { gitText } from "./core/git/run_git.ts";
import { fs } from "./core/platform/fs.ts";
fs.writeSync(1, JSON.stringify(findRepository(".")) + (process.argv[2] ? await gitText(".", ["--version"]) : ""));
