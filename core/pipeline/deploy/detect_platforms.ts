import { join } from "node:path";
import { fs } from "../../platform/fs.ts";

/** A way to deploy that a project's files suggest. It is only ever shown: nothing here is run. */
export interface Proposal {
  platform: string;
  /** The file or folder that suggests it. */
  evidence: string;
  command: string[];
  rollback_command?: string[];
}

interface Platform {
  name: string;
  /** Matches a name at the top of the checkout. A folder's ends in "/". */
  marker: RegExp;
  command(found: string, inside: string[]): string[];
  rollback?: string[];
}

/** Hosts come before containers, since most of them build from a Dockerfile too. */
const PLATFORMS: Platform[] = [
  {
    name: "Vercel",
    marker: /^(vercel\.(json|ts)|\.vercel\/)$/i,
    command: () => ["vercel", "deploy", "--prod", "--yes"],
    rollback: ["vercel", "rollback", "--yes"],
  },
  {
    name: "Netlify",
    marker: /^(netlify\.toml|\.netlify\/)$/i,
    command: () => ["netlify", "deploy", "--build", "--prod"],
  },
  { name: "Railway", marker: /^railway\.(json|toml)$/i, command: () => ["railway", "up", "--ci"] },
  { name: "Fly", marker: /^fly\.toml$/i, command: () => ["fly", "deploy"] },
  {
    name: "Render",
    marker: /^render\.ya?ml$/i,
    command: () => ["render", "deploys", "create", "SERVICE_ID", "--wait", "--confirm"],
  },
  {
    name: "Cloudflare",
    marker: /^wrangler\.(toml|jsonc?)$/i,
    command: () => ["wrangler", "deploy"],
    rollback: ["wrangler", "rollback", "--message", "fmg deploy"],
  },
  { name: "Firebase", marker: /^firebase\.json$/i, command: () => ["firebase", "deploy", "--non-interactive"] },
  { name: "Serverless", marker: /^serverless\.ya?ml$/i, command: () => ["serverless", "deploy"] },
  {
    name: "Heroku",
    marker: /^(Procfile|heroku\.yml)$/i,
    command: () => ["git", "push", "heroku", "HEAD:main"],
    rollback: ["heroku", "rollback"],
  },
  {
    name: "Helm",
    marker: /^Chart\.yaml$/i,
    command: () => ["helm", "upgrade", "--install", "--wait", "RELEASE", "."],
    rollback: ["helm", "rollback", "--wait", "RELEASE"],
  },
  {
    name: "Kubernetes",
    marker: /^(kustomization\.ya?ml|(k8s|kubernetes|kube)\/|(k8s|deployment)\.ya?ml)$/i,
    command: (found, inside) => {
      const isKustomized = [found, ...inside].some((name) => /^kustomization\./i.test(name));
      return ["kubectl", "apply", ...isKustomized ? ["-k", found.endsWith("/") ? found : "."] : ["-f", found]];
    },
    rollback: ["kubectl", "rollout", "undo", "deployment/NAME"],
  },
  {
    name: "Docker Compose",
    marker: /^(docker-)?compose\.ya?ml$/i,
    command: () => ["docker", "compose", "up", "--detach", "--build", "--wait"],
  },
  {
    name: "Docker",
    marker: /^Dockerfile$/i,
    command: () => ["sh", "-c", "docker build -t IMAGE . && docker run --detach --publish PORT:PORT IMAGE"],
  },
];

/** The ways to deploy that the files at the top of a checkout suggest, the likeliest first. Capitals are to be filled in. */
export function detectPlatforms(root: string): Proposal[] {
  const names = fs.readdirSync(root, { withFileTypes: true })
    .map((entry) => entry.isDirectory() ? `${entry.name}/` : entry.name).sort().reverse();
  return PLATFORMS.flatMap(({ name, marker, command, rollback }) => {
    const evidence = names.find((name) => marker.test(name));
    if (!evidence) return [];
    const inside = evidence.endsWith("/") ? fs.readdirSync(join(root, evidence)) : [];
    return { platform: name, evidence, command: command(evidence, inside), rollback_command: rollback };
  });
}
