import { basename } from "node:path";
import { ANY_UNKNOWN, DOWNLOAD } from "../unknown_text.ts";
import { Arguments } from "./arguments.ts";
import { emptiesTable } from "./databases.ts";
import { type Call, lines, type Programs } from "./program.ts";

const CURL_DATA = "-d -F -H --data --data-binary --data-urlencode --data-ascii --json --form --header";

/** A whole index of Elasticsearch or OpenSearch, or a collection of Qdrant, at the usual port. */
const SEARCH_INDEX = /:(9200|6333\/collections)\/(_all|[^_/?][^/?]*)\/?(\?|$)/;

/** Programs that download, and that send files away. */
export const NETWORK_TOOLS: Programs = {
  "curl": (call) => {
    const valued = `${CURL_DATA} -o -T -X -u -A -e -b -c -m -w -x -K --request --output --upload-file --proto --retry`;
    const given = new Arguments(call.args, valued);
    const sent = given.values(CURL_DATA).flatMap((value) => /^(?:[\w-]*=?@|[\w-]+=<)([^;]+)/.exec(value)?.[1] ?? []);
    for (const file of [...sent, ...given.values("-T --upload-file")]) call.shell.read(file);
    const index = given.operands.find((url) => SEARCH_INDEX.test(url));
    if (index && given.value("-X --request")?.toUpperCase() === "DELETE") {
      emptiesTable(call.shell, `DELETE ${index}`, "");
    }
    return save(call, [...given.values("-o --output"), ...given.has("-O") ? namesOf(given.operands) : []]);
  },
  "wget": (call) => {
    const given = new Arguments(call.args, "-O -o -P -T -t -U --output-document --post-file --body-file --header");
    for (const file of given.values("--post-file --body-file")) call.shell.read(file);
    if (given.has("--spider")) return "";
    const named = given.value("-O --output-document"), folder = given.value("-P --directory-prefix") ?? ".";
    return save(call, named ? [named] : namesOf(given.operands).map((name) => `${folder}/${name}`));
  },
  "http https xh fetch aria2c lynx nc ncat iwr irm": () => lines([DOWNLOAD]),
  "aws gsutil gcloud rclone": ({ args, shell }) => {
    const { operands } = new Arguments(args, "--exclude --include --profile --region -x");
    const start = operands.findIndex((word) => /^(cp|mv|copy|copyto)$/.test(word));
    for (const file of start < 0 ? [] : operands.slice(start + 1, -1)) if (!file.includes(":")) shell.read(file, true);
  },
  "gh glab": ({ args, shell }) => {
    const valued =
      "-X -f -F -H -R -b -t -d -n --notes --field --raw-field --branch --method --repo --body --title --body-file";
    const given = new Arguments(args, valued), [group, verb = "", ...rest] = given.operands;
    if (/^(gist create|release (create|upload))$/.test(`${group} ${verb}`)) {
      for (const file of rest) {
        shell.read(file);
      }
    }
    if (/^[pm]r$/.test(group ?? "") && /^(checkout|merge)$/.test(verb)) shell.change(`gh pr ${verb}`);
    const deletes = given.value("-X --method")?.toUpperCase() === "DELETE";
    if (
      group === "repo" && verb === "delete" ||
      deletes && /^\/?repos\/[^/]+\/[^/]+$/.test(verb) && !ANY_UNKNOWN.test(verb)
    ) {
      shell.hazard("delete-repository", "This deletes a hosted repository.", "Ask the operator to do it.");
    }
    if (group === "repo" && verb === "sync" && given.has("--force")) {
      // With no branch named it is the default one, whatever that is called.
      shell.emit({ kind: "force-ref", ref: `refs/heads/${given.value("-b --branch") ?? "*"}`, action: "force-push" });
    }
    if (group !== "api") return;
    const ref = /\/git\/(refs\/.+)/.exec(verb)?.[1];
    if (ref && deletes) shell.emit({ kind: "force-ref", ref, action: "delete" });
    if (ref && given.values("-f -F --field --raw-field").includes("force=true")) {
      shell.emit({ kind: "force-ref", ref, action: "force-push" });
    }
    return lines([DOWNLOAD]);
  },
};

function namesOf(urls: string[]): string[] {
  return urls.map((url) => basename(url.split("?")[0]!));
}

/** Puts the download in the files, or prints it. */
function save({ shell }: Call, files: string[]): string {
  const isOutput = (file: string) => file === "-" || file === "/dev/stdout";
  for (const file of files.filter((file) => !isOutput(file))) shell.write(file, lines([DOWNLOAD]));
  return files.length === 0 || files.some(isOutput) ? lines([DOWNLOAD]) : "";
}
