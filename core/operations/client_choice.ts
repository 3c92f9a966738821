import { CLIENTS } from "../clients/index.ts";
import { word } from "../fields.ts";

/** One client's name, or "all". */
export const ClientChoice = word([...CLIENTS.map(({ name }) => name), "all"]);
