import { requireRepository } from "../../../core/git/repository.ts";
import { Sandbox } from "../../harness.ts";

/** An empty repository on main, for tests that call core directly. Use it with `await using`. */
export function testRepository(...initOptions) {
  const sandbox = new Sandbox(), repo = sandbox.folder("repo");
  repo.git("init", "-q", "-b", "main", ...initOptions);
  // The code under test starts Git from this process, so the repository overrides the developer's own settings.
  const settings = "[core]\nautocrlf = false\nexcludesFile = none\nattributesFile = none\n";
  return Object.assign(repo.write({ ".git/config": repo.read(".git/config") + settings }), {
    repository: () => requireRepository(repo.path, "test"),
    [Symbol.asyncDispose]: () => sandbox.remove(),
  });
}
