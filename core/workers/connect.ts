import type { Workspace } from "../coordination/workspace.ts";
import { FmgError } from "../fmg_error.ts";
import { providerKeys } from "../platform/spawn.ts";
import type { Connection } from "./provider.ts";
import { PROVIDERS } from "./providers.ts";
import { isServerUrl } from "./server_url.ts";
import { type Tier, TIERS } from "./worker.ts";

/** A variable's value, unless it is blank. */
function variable(name: string | undefined): string | undefined {
  return name && (providerKeys()[name] ?? process.env[name]?.trim()) || undefined;
}

function detectedProvider(): string | undefined {
  return Object.keys(PROVIDERS).find((name) => PROVIDERS[name]!.detectedBy?.some(variable));
}

/** The provider that FORGE_LLM_PROVIDER or the config names, trusted or not. */
export function namedProvider({ config }: Workspace): string | undefined {
  const inConfig = config.entries.find(({ key }) => key === "llm.provider")?.value as string | undefined;
  return variable("FORGE_LLM_PROVIDER") ?? inConfig;
}

/** Whether any provider is named, or has its key set. */
export function hasProvider(workspace: Workspace): boolean {
  return (namedProvider(workspace) ?? detectedProvider()) !== undefined;
}

/** Chooses the provider, unless `requested` names one, and gathers its key, address and models. Calls nothing. */
export function connect(workspace: Workspace, requested?: string): Connection {
  const { config } = workspace;
  config.requireValid();
  const given = requested ?? namedProvider(workspace) ?? detectedProvider();
  if (!given) {
    throw withOptions(
      'Cannot run a model: no provider is chosen, and no key is set. Your own agent needs neither: run "fmg setup", ' +
        "and type /forge there.",
    );
  }
  const name = given.toLowerCase(), provider = Object.hasOwn(PROVIDERS, name) ? PROVIDERS[name] : undefined;
  if (!provider) throw withOptions(`Cannot use the provider "${given}": there is no such provider.`);
  const refusal = (why: string) => new FmgError("INVALID_INPUT", `Cannot use the provider "${name}": ${why}.`);

  // The config's address and models are its own provider's. Another's key must not be sent there.
  const entry = (key: string) => config.entries.find((entry) => entry.key === key);
  const owner = entry("llm.provider")?.value, configApplies = (owner ?? name) === name;
  const chosenByUser = !!(requested ?? variable("FORGE_LLM_PROVIDER"));
  if (configApplies) {
    const hasUrl = !!entry("llm.base_url");
    if (hasUrl && !owner && !chosenByUser) throw refusal("llm.base_url is set, so llm.provider must say whose it is");
    if (hasUrl && owner && !provider.urlVariable) throw refusal("it has no use for llm.base_url. Remove that");
    // Going on without a setting that waits for trust would send the key and the code somewhere unintended.
    const changesNothing = (key: string) =>
      key === "llm.provider" && !hasUrl && (chosenByUser || detectedProvider() === name);
    const waiting = config.untrusted.find(({ key }) => key.startsWith("llm.") && !changesNothing(key));
    if (waiting) throw refusal(`${waiting.key} at ${config.path}:${waiting.line} waits for "fmg trust"`);
  }

  const key = provider.keyVariables?.map(variable).find(Boolean);
  if (provider.keyVariables && !provider.keyIsOptional && !key) {
    throw refusal(`its key is missing. Set ${provider.keyVariables.join(" or ")}`);
  }
  if (key && !/^[!-~]+$/.test(key)) throw refusal("its key holds a space or a character that no key has. Set it again");
  const configuredUrl = configApplies && provider.urlVariable ? config.get("llm.base_url") : undefined;
  const url = variable(provider.urlVariable) ?? configuredUrl ?? provider.defaultUrl;
  if (provider.urlVariable && !url) throw refusal(`it has no address. Set ${provider.urlVariable} or llm.base_url`);
  if (url && !isServerUrl(url)) {
    throw refusal(`${provider.urlVariable} must be an http:// or https:// address with no password or query`);
  }

  const byTier = configApplies ? config.family("llm.models.*") : {}, forAll = config.get("llm.model");
  function modelFor(tierOrId: string): string {
    const tier = tierOf(tierOrId);
    if (!tier) return tierOrId;
    if (!byTier[tier] && forAll && !tierOf(forAll) && configApplies) return forAll;
    const used = byTier[tier] ? tier : tierOf(forAll) ?? tier, model = byTier[used] ?? provider!.models?.[used];
    if (model) return model;
    throw refusal('it has no default model. Name one with "fmg config set llm.model MODEL"');
  }
  for (const tier of TIERS) modelFor(tier);
  return { workspace, name, provider, key, url: url?.replace(/(?<!\/)\/+$/, ""), modelFor };
}

function tierOf(text: string | undefined): Tier | undefined {
  return TIERS.find((tier) => tier === text?.toLowerCase());
}

function withOptions(problem: string): FmgError {
  const options = Object.entries(PROVIDERS).map(([name, { usage }]) => `${name} (${usage})`).join(", ");
  return new FmgError("INVALID_INPUT", `${problem} Set FORGE_LLM_PROVIDER or llm.provider to one of: ${options}.`);
}
