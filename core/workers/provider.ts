import type { LanguageModelV4, LanguageModelV4CallOptions } from "@ai-sdk/provider";
import type { Workspace } from "../coordination/workspace.ts";
import type { Job, Tier, Worker } from "./worker.ts";

/** A source of models. Its code is loaded only once it is chosen. */
export interface Provider {
  /** How to use it, for the list of options. */
  usage: string;
  /** The variables that may hold its key, the preferred one first. Without any, it needs no key. */
  keyVariables?: string[];
  keyIsOptional?: boolean;
  /** The variable that may hold its base URL. */
  urlVariable?: string;
  defaultUrl?: string;
  /** The variables whose presence chooses it when nothing else does. */
  detectedBy?: string[];
  /** Its model for each tier. */
  models?: Record<Tier, string>;
  /** Whether this model runs on the user's own hardware, and so is free unless the config prices it. */
  isLocal?(model: string, url?: string): boolean;
  load(): Promise<ModelModule | ClientModule>;
}

/** As much of the AI SDK's language model as fmg calls. */
export type StreamingModel = Pick<LanguageModelV4, "doStream">;

/** The code of a provider whose language model drives fmg's tool loop. */
export interface ModelModule {
  /** Is called once for each job. */
  languageModel(connection: Connection, model: string, job: Job): StreamingModel;
  /** Adds to a call what only this provider needs. */
  prepare?(call: LanguageModelV4CallOptions): LanguageModelV4CallOptions;
}

/** The code of a provider that is an agent client, with its own loop and tools. */
export interface ClientModule {
  /** Fails if the client is missing, or would run without fmg's guard. */
  worker(connection: Connection): Promise<Worker>;
}

/** The chosen provider, with everything that the environment and the config say about it. */
export interface Connection {
  workspace: Workspace;
  name: string;
  provider: Provider;
  key?: string;
  url?: string;
  /** The id of the model that a role's tier or id stands for. */
  modelFor(tierOrId: string): string;
}

/** The most tokens in one call. A local server sets memory aside for all of them. */
export function contextTokensOf({ workspace, provider, url }: Connection, model: string): number {
  return workspace.config.get("llm.context_tokens") ?? (url && provider.isLocal?.(model, url) ? 32_768 : 120_000);
}
