import { checkConstitution, showConstitution } from "../../core/operations/constitution.ts";
import { command } from "../command.ts";
import { count, indent, paragraphs, table } from "../layout.ts";
import { paint } from "../style.ts";

/** `fmg constitution`. */
export const commands = [
  command({
    name: "constitution show",
    summary: "Show the principles that bind every role",
    examples: ["fmg constitution show"],
    operation: showConstitution,
    render: (found) =>
      found.exists
        ? paragraphs(
          `${found.path}, version ${found.version ?? "not given"}`,
          ...found.principles.map((
            { id, title, text },
          ) => [`${paint("cyan", id)} ${title}`, text && indent(text) || null]),
        )
        : paragraphs(`There is no constitution. Write ${found.path} in this form:`, indent(found.form.split("\\n"))),
  }),
  command({
    name: "constitution check",
    summary: "Check the constitution's form and version, and the open features' plans against it",
    examples: ["fmg constitution check"],
    operation: checkConstitution,
    render: ({ path, version, principles, problems, plans, valid }) =>
      paragraphs(
        ...plans.map(({ feature, answers }) =>
          answers.length > 0 &&
          [feature, table(["ID", "THE PLAN", "WHY"], answers.map(({ id, answer, why }) => [id, answer, why]))]
        ),
        problems.map((problem) => paint("red", problem)),
        valid && paint("green", `${path} is valid: version ${version}, with ${count(principles.length, "principle")}.`),
      ),
  }),
];
