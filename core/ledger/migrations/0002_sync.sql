-- What is known of other clones. Their agents, intents, claims and ChangeSets lie among this clone's own, and `origin`
-- is the id of the clone that a record belongs to, or null.
ALTER TABLE intents ADD COLUMN origin TEXT AS (json_extract(body, '$.origin.id'));
CREATE INDEX intents_origin ON intents (origin, status);
CREATE INDEX agents_origin ON agents (json_extract(body, '$.origin.id'))
  WHERE json_extract(body, '$.origin.id') NOTNULL;
CREATE INDEX messages_outgoing ON messages (seq) WHERE json_extract(body, '$.to_clone') NOTNULL;

-- `state` is the last payload that was taken in, less any records that were refused.
CREATE TABLE peers (id TEXT PRIMARY KEY, body TEXT NOT NULL) WITHOUT ROWID;
CREATE TABLE peer_states (id TEXT PRIMARY KEY, state TEXT NOT NULL);

-- Each clone's word on a conflict that involves another clone's work. This clone's own have an empty `clone`.
CREATE TABLE votes (clone TEXT, conflict_id TEXT, body TEXT NOT NULL, PRIMARY KEY (clone, conflict_id)) WITHOUT ROWID;
