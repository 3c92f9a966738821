import type { Call } from "./program.ts";

/** The commands that rewrite sources or manifests without naming them, by the programs that have them. */
const CHANGES: [program: RegExp, args: RegExp][] = [
  [/^(prettier|eslint|stylelint|oxlint|biome|golangci-lint|swiftlint|markdownlint)$/, / (--write|--fix|-w) /],
  [/^(gofmt|gofumpt|goimports|shfmt|clang-format|autopep8|yapf|autoflake)$/, / (-w|-i|--in-place) /],
  [/^(rubocop|standardrb|ktlint)$/, / (-a|-A|-F|--fix|--format(?= $)|--auto-?correct(-all)?) /],
  [/^(black|isort|rustfmt|pint|phpcbf|swiftformat|stylua)$/, /^ (?!(.* )?-c )/],
  [/^(ruff|cargo|deno|dart|mix|dotnet|terraform|tofu|zig|php-cs-fixer)$/, /^ (fmt|format|fix) | --fix /],
  [/^(cargo|deno|dotnet)$/, /^ (add|remove|rm|update) /],
  [/^(dart|flutter)$/, /^ pub (add|remove|upgrade) /],
  [/^go$/, /^ (get|fmt|fix|generate|mod (tidy|edit|vendor|init)) /],
  [/^(npm|pnpm)$/, /^ (audit (--)?fix|dedupe|pkg (set|delete)|version (major|minor|patch)) /],
  [/^(npm|pnpm|yarn|bun|make|just)$/, /^ (run )?(format|fmt|fix|\w+:(fix|write)) | --(fix|write) /],
  [/^pip3?$/, /^ (install [^.-]|uninstall )/],
  [/^composer$/, /^ require /],
  [/^(mvnw?|gradlew?)$/, /[ :]spotless:?apply /i],
  [/^(jest|vitest|playwright)$/, / (-u|--update(-snapshots|Snapshot)?) /],
];

const ONLY_REPORTS =
  / (--?(check(-only)?|diff|dry-run|help|version|test|lint|verify-no-changes)|-write=false|--output[= ]none|--check-formatted) /;

/** Records that a formatter, fixer or package tool changes the checkout. */
export function noteCheckoutChange({ name, args, shell }: Call): void {
  const rows = CHANGES.filter(([program]) => program.test(name));
  if (rows.length === 0) return;
  const line = ` ${args.join(" ")} `;
  if (rows.some(([, changing]) => changing.test(line)) && !ONLY_REPORTS.test(line)) {
    shell.change(`${name} ${args[0] ?? ""}`.trim());
  }
}
