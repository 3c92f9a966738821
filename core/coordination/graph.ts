import type { Scope } from "../conflicts/scope.ts";
import { formsOf } from "../conflicts/scope_forms.ts";
import { decisions } from "../memory/decisions.ts";
import { sha256 } from "../platform/sha256.ts";
import { agents } from "./agents.ts";
import { assessments } from "./assessments.ts";
import { type ChangeSet, changesets } from "./changesets.ts";
import { claims, withExpiry } from "./claims.ts";
import { conflicts, detections, presented } from "./conflicts.ts";
import { intents } from "./intents.ts";
import { attempts } from "./verification.ts";
import type { Transaction } from "./workspace.ts";

/** Something in the ledger. Its id follows from its kind and key, so it is the same in every export. */
export interface GraphNode {
  id: string;
  kind: string;
  key: string;
  label: string;
  data: unknown;
  created_at: string;
}

/** How one node relates to another. */
export interface GraphEdge {
  id: string;
  from: string;
  to: string;
  kind: string;
  data: unknown;
  created_at: string;
}

class GraphBuilder {
  readonly nodes = new Map<string, GraphNode>();
  readonly edges = new Map<string, GraphEdge>();

  node(kind: string, key: string, label: string, data: unknown, created_at: string): GraphNode {
    const node = { id: `nod_${sha256(`${kind} ${key}`).slice(0, 32)}`, kind, key, label, data, created_at };
    if (!this.nodes.has(key)) this.nodes.set(key, node);
    return this.nodes.get(key)!;
  }

  scope(scope: Scope, at: string): GraphNode {
    return this.node(scope.kind === "symbol" ? "Symbol" : "Scope", formsOf(scope).full, scope.key, scope, at);
  }

  /** Joins two nodes, given as themselves or by key. An edge is as old as its younger end unless `at` says more. */
  edge(one: GraphNode | string, kind: string, other: GraphNode | string, data: object = {}, at?: string): void {
    const [from, to] = [one, other].map((end) => typeof end === "string" ? this.nodes.get(end) : end);
    // Decisions and assessments outlive the work of other clones that they were about.
    if (!from || !to) return;
    const id = `edg_${sha256(JSON.stringify([from.id, kind, to.id, data])).slice(0, 32)}`;
    const created_at = at ?? [from.created_at, to.created_at].sort()[1]!;
    this.edges.set(id, { id, from: from.id, to: to.id, kind, data, created_at });
  }
}

/** The whole ledger as nodes and edges. It is derived on demand, so it cannot disagree with the tables. */
export function readGraph(tx: Transaction): { nodes: GraphNode[]; edges: GraphEdge[] } {
  const graph = new GraphBuilder(), { db } = tx, all = "ORDER BY seq";
  for (const agent of agents.select(db, all)) graph.node("Agent", agent.id, agent.name, agent, agent.registered_at);
  for (const intent of intents.select(db, all)) {
    const { id, task, created_at } = intent;
    graph.edge(intent.agent_id, "WORKS_ON", graph.node("Task", intent.task_id, task, { task }, created_at));
    graph.edge(intent.task_id, "HAS_INTENT", graph.node("Intent", id, intent.summary, intent, created_at));
    for (const target of intent.depends_on) addDependency(graph, id, target, intent.scopes, created_at);
  }
  for (const claim of claims.select(db, all)) {
    const { id, scope, created_at } = claim;
    const node = graph.node("Claim", id, formsOf(scope).alias, withExpiry(tx, claim), created_at);
    graph.edge(claim.intent_id, "MAKES_CLAIM", node);
    graph.edge(node, "CLAIMS", graph.scope(scope, created_at));
  }
  for (const assessment of assessments.select(db, all)) {
    graph.edge(assessment.intent_id, "ASSESSED", assessment.related_intent_id, assessment, assessment.created_at);
  }
  for (const conflict of conflicts.select(db, all)) {
    const node = graph.node("Conflict", conflict.id, conflict.explanation, presented(conflict), conflict.detected_at);
    graph.edge(conflict.source_intent_id, "HAS_CONFLICT", node);
    if (conflict.target_intent_id) graph.edge(node, "CONFLICTS_WITH", conflict.target_intent_id);
  }
  for (const detection of detections.select(db, all)) {
    const node = graph.node("ConflictDetection", detection.id, detection.explanation, detection, detection.detected_at);
    graph.edge(node, "OCCURRENCE_OF", detection.conflict_id);
  }
  for (const changeset of changesets.select(db, all)) addChangeset(graph, changeset);
  for (const attempt of attempts.select(db, all).filter(({ authoritative }) => authoritative)) {
    const { id, command, run_at } = attempt;
    const test = graph.node("Test", `${id}:validation`, command.join(" "), { argv: command }, run_at);
    graph.edge(attempt.changeset_id, "RUNS_TEST", test);
    graph.edge(test, "HAS_RESULT", graph.node("Result", id, attempt.passed ? "PASS" : "FAIL", attempt, run_at));
  }
  for (const decision of decisions.select(db, all)) {
    const node = graph.node("Decision", decision.id, decision.title, decision, decision.created_at);
    const { subject_id } = decision;
    if (subject_id) graph.edge(subject_id, subject_id.startsWith("cfl_") ? "RESOLVED_BY" : "RECORDS_DECISION", node);
  }
  return { nodes: [...graph.nodes.values()], edges: [...graph.edges.values()] };
}

function addDependency(graph: GraphBuilder, dependent: string, target: string, scopes: Scope[], at: string): void {
  const dependency = graph.node("Dependency", `dependency:${target}`, target, { target }, at);
  graph.edge(dependent, "DEPENDS_ON", dependency);
  for (const { kind, key } of scopes) graph.edge(graph.scope({ kind, key }, at), "AFFECTS_DEPENDENCY", dependency);
}

function addChangeset(graph: GraphBuilder, changeset: ChangeSet): void {
  const { id, provenance, created_at } = changeset;
  graph.edge(changeset.intent_id, "PRODUCES", graph.node("ChangeSet", id, changeset.summary, changeset, created_at));
  graph.edge(id, "HAS_PROVENANCE", graph.node("Provenance", `${id}:provenance`, "Provenance", provenance, created_at));
  for (const target of changeset.dependencies) addDependency(graph, id, target, [], created_at);
  for (const [index, test] of changeset.tests.entries()) {
    const key = `${id}:reported-test:${index}`, node = graph.node("Test", key, test.command, test, created_at);
    graph.edge(id, "REPORTS_TEST", node);
    graph.edge(node, "HAS_RESULT", graph.node("Result", `${key}:result`, test.status, test, created_at));
  }
}
