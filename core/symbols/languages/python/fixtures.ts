import type { SyntaxNode } from "../../../../wasm/syntax_node.ts";
import { type TermId, TOP_LEVEL } from "../../facts.ts";
import type { FactsBuilder } from "../../facts_builder.ts";
import { memo } from "../../memo.ts";
import { CONFTEST } from "./find_module.ts";

/** Fixtures that pytest or a common plugin supplies once a project's own is gone. */
const SUPPLIED_FIXTURE = /^(request|monkeypatch|tmp_?(path|dir)|cap(log|sys|fd)|mocker|event_loop|anyio_backend)$/;

/** The names that a mark on a class or a module gives to the tests in it: one string, or a list of them. */
const PARAMETRIZED = /parametrize\(\s*(?:argnames\s*=\s*)?("[\w, ]*"|'[\w, ]*'|[[(][\w\s,"']*)/g;

const namesByFile = new WeakMap<FactsBuilder, Set<string>>();

/** pytest fills a parameter from the fixture of that name, in the same file or in a conftest.py above it. */
export function useFixture(parameter: SyntaxNode, name: string, out: FactsBuilder): TermId {
  const [own, shared] = [out.nameIn(TOP_LEVEL, name), out.member(out.module(CONFTEST), name)];
  if (!ownNames(out).has(name) && !SUPPLIED_FIXTURE.test(name)) out.refer(parameter, shared);
  return out.resultOf(out.first(own, shared));
}

/** What the file imports above its first test, every function that it defines, and what it parametrizes. */
function ownNames(out: FactsBuilder): Set<string> {
  return memo(namesByFile, out, () => {
    const functions = out.tree.source.matchAll(/def (\w+)\(/g).map(([, name]) => name!);
    const given = out.tree.source.matchAll(PARAMETRIZED).flatMap(([, names]) => names!.match(/\w+/g) ?? []);
    return new Set([...out.facts.definitions.map(({ name }) => name), ...functions, ...given]);
  });
}
