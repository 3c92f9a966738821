import { SPACE, TOP_LEVEL } from "../../facts.ts";
import type { Language } from "../../language.ts";
import { isTestPath } from "../../paths.ts";
import { factsOf } from "../shared/handlers.ts";
import { DECLARATIONS } from "./declarations.ts";
import { EXPRESSIONS } from "./expressions.ts";
import { hideMacros } from "./hide_macros.ts";
import { hideMarkers } from "./hide_markers.ts";
import { clashThroughInclude } from "./clash_through_include.ts";
import { findInclude } from "./includes.ts";
import { PREPROCESSOR } from "./preprocessor.ts";
import { localFaults, STATEMENTS } from "./statements.ts";

const HANDLERS = { ...EXPRESSIONS, ...STATEMENTS, ...DECLARATIONS, ...PREPROCESSOR };

/** Files of which a build takes one for each platform. */
const PLATFORM_PATH =
  /(^|[/_.-])(win(32|dows)?|unix|posix|linux|darwin|mac(os)?|\w*bsd|arm\w*|x86\w*|stub|mock|ports?|arch)[/_.-]/i;

/** C. An `#include` imports every name, and a pointer or an array is as good as what it holds. */
export const c: Language = {
  name: "c",
  grammars: { ".c": "c", ".h": "c" },
  manifests: /^(Makefile(\.\w+)?|CMakeLists\.txt|meson\.build)$/,
  library: {
    source: "struct nothing {};",
    globals: new Set(),
    universalMembers: new Set(),
    families: { nothing: "nothing" },
  },
  bareMembers: "none",
  findModule: findInclude,
  repair: (source) => hideMacros(hideMarkers(source)),
  localFaults,
  clashes: clashThroughInclude,
  extract: (tree) => factsOf(tree, HANDLERS),

  sharedScope({ file: { path }, definition: { space, parent, name } }) {
    if (!(space & SPACE.method) || parent !== TOP_LEVEL || /^(main|[A-Z_]+)$/.test(name) || PLATFORM_PATH.test(path)) {
      return undefined;
    }
    // Tests, examples and bundled libraries are built on their own, which may even replace a function on purpose.
    const isApart = isTestPath(path) ||
      /(^|\/)(deps|vendor|third_?party|examples?|samples?|tools?|fuzz\w*|bench\w*)\//.test(path);
    return isApart ? undefined : "program";
  },
};
