import { claude } from "./claude.ts";
import type { Client } from "./client.ts";
import { codex } from "./codex.ts";
import { cursor } from "./cursor.ts";
import { gemini } from "./gemini.ts";
import { opencode } from "./opencode.ts";

/** Every client that fmg plugs into. */
export const CLIENTS: Client[] = [claude, codex, cursor, gemini, opencode];

/** The client of that name, in any letter case. */
export function findClient(name: string | undefined): Client | undefined {
  return CLIENTS.find((client) => client.name === name?.toLowerCase());
}

/** The client of that name, or for "all" every one. */
export function clientsNamed(name: string): Client[] {
  return CLIENTS.filter((client) => name === "all" || client.name === name);
}
