/** node:fs. A plain `import` of it also loads the stream classes, which adds to every start. */
export const fs = process.getBuiltinModule("node:fs");
