import { workerContract } from "./contract.ts";
import { PROVIDERS } from "./rig.ts";

const VARIANTS = ["azure", "github-models", "llama.cpp"];

for (const name of Object.keys(PROVIDERS)) workerContract(name, name, { isVariant: VARIANTS.includes(name) });
