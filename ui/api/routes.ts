import * as v from "valibot";
import { list } from "../../core/fields.ts";
import * as agents from "../../core/operations/agents.ts";
import * as changesets from "../../core/operations/changesets.ts";
import { listChecks } from "../../core/operations/checks.ts";
import * as conflicts from "../../core/operations/conflicts.ts";
import { showConstitution } from "../../core/operations/constitution.ts";
import * as details from "../../core/operations/details.ts";
import { AGENT_OPERATIONS } from "../../core/operations/index.ts";
import * as intents from "../../core/operations/intents.ts";
import { ScopeInput } from "../../core/operations/inputs.ts";
import { land } from "../../core/operations/landing.ts";
import * as memory from "../../core/operations/memory.ts";
import * as overview from "../../core/operations/overview.ts";
import * as pipeline from "../../core/operations/pipeline.ts";
import { scan } from "../../core/operations/scan.ts";
import { reportSpend } from "../../core/operations/specs.ts";
import { map, symbols } from "../../core/operations/symbols.ts";
import { listPeers } from "../../core/operations/sync.ts";
import { listTeam } from "../../core/operations/team.ts";
import * as work from "../../core/operations/work.ts";
import * as workers from "../../core/operations/workers.ts";
import { listWorktrees } from "../../core/operations/worktrees.ts";
import { type Route, route } from "./route.ts";
import { Other, SHAPES as S } from "./shapes.ts";

const AS_AGENT = { token: "agent" } as const, SIGNED_IN = { token: "none" } as const;
const Others = v.array(Other);

/** Foremerge's API, whose token can do what the command line can, short of naming a command to run. */
const COORDINATION = [
  route("POST /v1/agents/register", agents.registerAgent, S.Agent),
  route("GET /v1/agents", agents.listAgents, v.array(S.Agent)),
  route("GET /v1/agents/{agent_id}/inbox", agents.readInbox, v.array(S.Message)),
  route("POST /v1/coordinate", agents.coordinateWithAgent, S.Message),
  route("POST /v1/intents", intents.publishIntent, S.PublishOutcome),
  route("GET /v1/intents/{id}", intents.getIntent, S.IntentDetail),
  route("GET /v1/intents/{intent_id}/assessments", intents.listAssessments, v.array(S.Assessment)),
  route("POST /v1/assessments", intents.recordAssessment, S.Assessment),
  route("POST /v1/claims", work.claimWork, S.Claimed),
  route("GET /v1/work", work.queryWork, v.array(S.WorkItem)),
  route("POST /v1/work/{intent_id}/start", work.startWork, S.Intent),
  route("POST /v1/work/{intent_id}/discard", work.discardWork, S.Intent),
  route("GET /v1/conflicts", conflicts.listConflicts, v.array(S.Conflict)),
  route("POST /v1/conflicts/check", conflicts.checkConflicts, S.Report, { needsOneOf: ["intent_id", "intent"] }),
  route("GET /v1/conflicts/{conflict_id}/detections", conflicts.listDetections, v.array(S.Detection)),
  route("POST /v1/conflicts/{conflict_id}/resolve", conflicts.resolveConflict, S.Conflict),
  route("POST /v1/changesets", changesets.publishChangeset, S.ChangeSet),
  route("GET /v1/changesets/{id}", changesets.getChangeset, S.ChangeSet),
  route("GET /v1/changesets/{changeset_id}/validation-attempts", changesets.listAttempts, v.array(S.Attempt)),
  route("POST /v1/changesets/{changeset_id}/validate", changesets.runVerification, S.Validation, {
    without: changesets.runVerification.operatorFields,
  }),
  route("POST /v1/changesets/{changeset_id}/accept", changesets.acceptChangeset, S.ChangeSet),
  route("POST /v1/changesets/{changeset_id}/commit", changesets.recordCommit, S.ChangeSet),
  route("GET /v1/status", overview.status, S.Status),
  route("GET /v1/events", overview.listEvents, v.array(S.Event)),
  route("GET /v1/audit/event-chain", overview.auditEvents, S.Audit),
  route("GET /v1/graph", overview.graph, S.Graph),
];

const READING = [
  route("GET /v1/scan", scan, S.Scan),
  route("GET /v1/symbols", symbols, v.unknown()),
  route("GET /v1/map", map, Other, { without: ["progress"] }),
  route("GET /v1/worktrees", listWorktrees, Others),
  route("GET /v1/peers", listPeers, Others),
  route("GET /v1/team", listTeam, Others),
  route("GET /v1/constitution", showConstitution, Other),
  route("GET /v1/checks", listChecks, Other),
  route("GET /v1/conflicts/{conflict_id}", details.getConflict, v.object({ conflict: S.Conflict, sides: Others })),
  route(
    "GET /v1/changesets/{changeset_id}/provenance",
    details.getProvenance,
    v.object({ intent: S.Intent, changeset: S.ChangeSet }),
  ),
  route("GET /v1/landing", details.getLandingQueue, v.object({ queued: Others, returned: Others, landed: Others })),
  route("GET /v1/features", details.listFeatures, v.array(S.Feature)),
  route("GET /v1/features/{feature}", details.getFeature, S.Feature),
  route("GET /v1/logs", pipeline.listLogs, v.array(v.object({ stream: v.string(), at: v.string() }))),
  route("GET /v1/spend", reportSpend, Other),
  route("GET /v1/breakers", workers.showBreakers, v.object({ breakers: Others })),
  route("GET /v1/decisions", memory.listDecisions, v.array(S.Decision)),
  route("GET /v1/decisions/search", memory.searchDecisions, v.array(S.Decision)),
  route("GET /v1/notes", memory.listNotes, Others),
];

/** Over MCP its scopes are plain text, to keep the list of tools small. Here they are spelled as on every other route. */
const addDecision = {
  ...memory.addDecision,
  input: { ...memory.addDecision.input, scopes: v.optional(list(ScopeInput, 500)) },
};

const WORKING = [
  route("POST /v1/work/begin", work.beginWork, S.Begun, { ...AS_AGENT, needsOneOf: ["agent_id", "name"] }),
  route("POST /v1/work/{intent_id}/finish", work.finishWork, S.Finished, AS_AGENT),
  route("POST /v1/work/{intent_id}/release", work.releaseClaims, Other, AS_AGENT),
  route("POST /v1/work/{intent_id}/adopt", work.adoptWork, S.Intent, AS_AGENT),
  route("POST /v1/intents/{intent_id}/amend", intents.amendIntent, S.PublishOutcome, {
    ...AS_AGENT,
    needsOneOf: ["scopes", "depends_on", "summary"],
  }),
  route("POST /v1/land", land, v.object({ landed: Others, returned: Others }), {
    ...AS_AGENT,
    without: land.operatorFields,
  }),
  route("POST /v1/decisions", addDecision, S.Decision),
  route("POST /v1/notes", memory.addNote, Other, AS_AGENT),
];

/** A verdict names the text that it is about, so that none can land on a text that nobody saw. */
const DECIDING = [
  route("POST /v1/features/{feature}/approve", pipeline.approveArtifact, S.Feature, {
    ...SIGNED_IN,
    needs: ["sha256"],
  }),
  route("POST /v1/features/{feature}/reject", pipeline.rejectArtifact, S.Feature, { ...SIGNED_IN, needs: ["sha256"] }),
  route("POST /v1/features/{feature}/resume", details.startRun, S.Feature, SIGNED_IN),
  route("POST /v1/features/{feature}/pause", pipeline.pauseFeature, S.Feature, SIGNED_IN),
  route("POST /v1/features/{feature}/cancel", pipeline.cancelFeature, S.Feature, SIGNED_IN),
  route("POST /v1/conflicts/{conflict_id}/override", conflicts.overrideConflict, S.Conflict, SIGNED_IN),
  route("POST /v1/breakers/reset", workers.closeBreakers, Other, SIGNED_IN),
];

const LISTED = [...COORDINATION, ...READING, ...WORKING, ...DECIDING];

/** Every route. An MCP tool that is not listed above is posted to under its own name, so that none is missing. */
export const ROUTES: Route[] = [
  ...LISTED,
  ...AGENT_OPERATIONS.filter(({ name }) => !LISTED.some(({ operation }) => operation.name === name)).map((operation) =>
    route(`POST /v1/${operation.name.replaceAll("_", "-")}`, operation, v.unknown(), {
      ...AS_AGENT,
      without: operation.operatorFields,
    })
  ),
];
