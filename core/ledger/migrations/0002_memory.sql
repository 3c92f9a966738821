-- Decisions, the roles' notes, and what was deployed.

ALTER TABLE decisions ADD COLUMN id TEXT AS (json_extract(body, '$.id'));
ALTER TABLE decisions ADD COLUMN title TEXT AS (json_extract(body, '$.title'));
ALTER TABLE decisions ADD COLUMN subject_id TEXT AS (json_extract(body, '$.subject_id'));
CREATE UNIQUE INDEX decisions_id ON decisions (id);
CREATE INDEX decisions_title ON decisions (title);
CREATE INDEX decisions_subject ON decisions (subject_id);

-- The two indexes hold text that SQL cannot derive. Triggers queue each changed row, and fmg files it before it reads.
CREATE VIRTUAL TABLE decision_words USING fts5 (title, body, tokenize = "ascii tokenchars '+#'");
CREATE TABLE decision_terms (term TEXT NOT NULL, seq INTEGER NOT NULL, PRIMARY KEY (term, seq)) WITHOUT ROWID;
CREATE INDEX decision_terms_seq ON decision_terms (seq);
CREATE TABLE unfiled_decisions (seq INTEGER NOT NULL);
CREATE TRIGGER decision_added AFTER INSERT ON decisions BEGIN INSERT INTO unfiled_decisions VALUES (new.seq); END;
CREATE TRIGGER decision_changed AFTER UPDATE ON decisions BEGIN INSERT INTO unfiled_decisions VALUES (new.seq); END;
CREATE TRIGGER decision_removed AFTER DELETE ON decisions BEGIN INSERT INTO unfiled_decisions VALUES (old.seq); END;

-- Schema 1's decisions take their scopes from the work that they were made in.
UPDATE decisions SET body = json_insert(body,
  '$.status', iif(EXISTS (
    SELECT 1 FROM changesets JOIN intents ON intents.id = changesets.intent_id
    WHERE changesets.id = decisions.subject_id AND intents.status = 'DISCARDED'
  ), 'withdrawn', 'accepted'),
  '$.superseded_by', NULL,
  '$.tags', json_array(),
  '$.source', iif(subject_id LIKE 'cfl%' OR body ->> 'agent_id' IS NULL, 'conflict', 'changeset'),
  '$.scopes', json(coalesce(
    (SELECT changesets.body -> '$.provenance.intent.scopes' FROM changesets WHERE changesets.id = decisions.subject_id),
    (SELECT json_array(conflicts.body -> 'scope') FROM conflicts
      WHERE conflicts.id = decisions.subject_id AND conflicts.body ->> 'scope' IS NOT NULL),
    '[]'
  ))
);

-- Each ADR file as it was last read, in the checkout at `root`. `status` is what the file itself said.
CREATE TABLE adr_files (path TEXT PRIMARY KEY, root TEXT NOT NULL, stamp TEXT NOT NULL, digest TEXT, decision_id TEXT,
  status TEXT, problem TEXT) WITHOUT ROWID;
CREATE INDEX adr_files_decision ON adr_files (decision_id);

CREATE TABLE role_notes (seq INTEGER PRIMARY KEY, body TEXT NOT NULL,
  role TEXT AS (json_extract(body, '$.role')));
CREATE INDEX role_notes_role ON role_notes (role);

CREATE TABLE deployments (seq INTEGER PRIMARY KEY, body TEXT NOT NULL, id TEXT AS (json_extract(body, '$.id')));
