-- A record is one JSON document in `body`. The other columns are derived from it for look-ups, and `seq` keeps the
-- order of insertion.

CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE events (
  seq INTEGER PRIMARY KEY AUTOINCREMENT, event_id TEXT NOT NULL, event_type TEXT NOT NULL, entity_type TEXT NOT NULL,
  entity_id TEXT NOT NULL, agent_id TEXT, payload TEXT NOT NULL, created_at TEXT NOT NULL, prev_hash TEXT NOT NULL,
  event_hash TEXT NOT NULL
);

CREATE TABLE agents (seq INTEGER PRIMARY KEY, body TEXT NOT NULL, id TEXT AS (json_extract(body, '$.id')),
  name TEXT AS (json_extract(body, '$.name')));
CREATE UNIQUE INDEX agents_id ON agents (id);
CREATE INDEX agents_name ON agents (name);

CREATE TABLE intents (seq INTEGER PRIMARY KEY, body TEXT NOT NULL, id TEXT AS (json_extract(body, '$.id')),
  agent_id TEXT AS (json_extract(body, '$.agent_id')), status TEXT AS (json_extract(body, '$.status')));
CREATE UNIQUE INDEX intents_id ON intents (id);
CREATE INDEX intents_agent ON intents (agent_id);
CREATE INDEX intents_status ON intents (status);

-- `ordered` is 1 for an intent's own depends_on, and 0 for a dependency that only its ChangeSet names.
CREATE TABLE dependencies (intent_id TEXT, dependency_id TEXT, ordered INTEGER,
  PRIMARY KEY (intent_id, ordered, dependency_id)) WITHOUT ROWID;
CREATE INDEX dependencies_dependency ON dependencies (dependency_id);

CREATE TABLE scope_terms (live INTEGER, term TEXT, intent INTEGER, PRIMARY KEY (live, term, intent)) WITHOUT ROWID;
CREATE TABLE words (word TEXT, size INTEGER, intent INTEGER, PRIMARY KEY (word, size, intent)) WITHOUT ROWID;
CREATE TABLE word_counts (word TEXT PRIMARY KEY, count INTEGER NOT NULL) WITHOUT ROWID;

CREATE TABLE claims (seq INTEGER PRIMARY KEY, body TEXT NOT NULL, id TEXT AS (json_extract(body, '$.id')),
  intent_id TEXT AS (json_extract(body, '$.intent_id')),
  held_until TEXT AS (iif(json_extract(body, '$.status') = 'ACTIVE', json_extract(body, '$.lease_expires_at'), NULL)));
CREATE UNIQUE INDEX claims_id ON claims (id);
CREATE INDEX claims_intent ON claims (intent_id);
CREATE INDEX claims_held ON claims (held_until);

CREATE TABLE conflicts (seq INTEGER PRIMARY KEY, body TEXT NOT NULL, id TEXT AS (json_extract(body, '$.id')),
  source TEXT AS (json_extract(body, '$.source_intent_id')), target TEXT AS (json_extract(body, '$.target_intent_id')),
  identity TEXT AS (json_extract(body, '$.identity')), severity TEXT AS (json_extract(body, '$.severity')),
  open INTEGER AS (json_extract(body, '$.status') IN ('OPEN', 'COORDINATING')));
CREATE UNIQUE INDEX conflicts_id ON conflicts (id);
CREATE UNIQUE INDEX conflicts_source ON conflicts (source, target, identity);
CREATE INDEX conflicts_target ON conflicts (target);
CREATE INDEX conflicts_open ON conflicts (open, severity);

CREATE TABLE detections (seq INTEGER PRIMARY KEY, body TEXT NOT NULL, conflict_id TEXT AS (json_extract(body, '$.conflict_id')));
CREATE INDEX detections_conflict ON detections (conflict_id);

CREATE TABLE assessments (seq INTEGER PRIMARY KEY, body TEXT NOT NULL, intent_id TEXT AS (json_extract(body, '$.intent_id')));
CREATE INDEX assessments_intent ON assessments (intent_id);

CREATE TABLE decisions (seq INTEGER PRIMARY KEY, body TEXT NOT NULL);

-- `delivered` is 1 once the message has gone out with a reply, or is no longer worth sending with one.
CREATE TABLE messages (seq INTEGER PRIMARY KEY, body TEXT NOT NULL, recipient TEXT AS (json_extract(body, '$.to_agent_id')),
  delivered INTEGER NOT NULL DEFAULT 0);
CREATE INDEX messages_recipient ON messages (recipient, delivered);

CREATE TABLE changesets (seq INTEGER PRIMARY KEY, body TEXT NOT NULL, id TEXT AS (json_extract(body, '$.id')),
  intent_id TEXT AS (json_extract(body, '$.intent_id')), status TEXT AS (json_extract(body, '$.status')));
CREATE UNIQUE INDEX changesets_id ON changesets (id);
CREATE INDEX changesets_intent ON changesets (intent_id);
CREATE INDEX changesets_status ON changesets (status);

CREATE TABLE validations (seq INTEGER PRIMARY KEY, body TEXT NOT NULL,
  changeset_id TEXT AS (json_extract(body, '$.changeset_id')), tree TEXT AS (json_extract(body, '$.tree')));
CREATE INDEX validations_changeset ON validations (changeset_id);
CREATE INDEX validations_tree ON validations (tree);

-- INSERT OR REPLACE deletes without firing delete triggers, so inserts are guarded too.
CREATE TRIGGER events_update BEFORE UPDATE ON events BEGIN SELECT RAISE(ABORT, 'events are append-only'); END;
CREATE TRIGGER events_delete BEFORE DELETE ON events BEGIN SELECT RAISE(ABORT, 'events are append-only'); END;
CREATE TRIGGER events_insert BEFORE INSERT ON events WHEN NEW.seq IN (SELECT seq FROM events)
  BEGIN SELECT RAISE(ABORT, 'events are append-only'); END;
CREATE TRIGGER validations_update BEFORE UPDATE ON validations
  BEGIN SELECT RAISE(ABORT, 'validations are append-only'); END;
CREATE TRIGGER validations_delete BEFORE DELETE ON validations
  BEGIN SELECT RAISE(ABORT, 'validations are append-only'); END;
CREATE TRIGGER validations_insert BEFORE INSERT ON validations WHEN NEW.seq IN (SELECT seq FROM validations)
  BEGIN SELECT RAISE(ABORT, 'validations are append-only'); END;

-- What the hooks remember: about each client session, and about the scan findings that agents are being told of.
CREATE TABLE sessions (agent_id TEXT PRIMARY KEY, body TEXT NOT NULL) WITHOUT ROWID;
CREATE TABLE clashes (key TEXT PRIMARY KEY, body TEXT NOT NULL) WITHOUT ROWID;

-- One row for each call to a model, written before the call is sent. `held` is null once the call has ended.
CREATE TABLE model_calls (seq INTEGER PRIMARY KEY, feature TEXT NOT NULL, cost REAL NOT NULL, held REAL,
  body TEXT NOT NULL);
CREATE INDEX model_calls_feature ON model_calls (feature, held, cost);

-- The pipeline's features. Their tasks are intents, found by the branch that they land on.
CREATE TABLE features (seq INTEGER PRIMARY KEY, body TEXT NOT NULL, id TEXT AS (json_extract(body, '$.id')));
CREATE INDEX intents_target ON intents (json_extract(body, '$.target')) WHERE json_extract(body, '$.target') NOTNULL;
