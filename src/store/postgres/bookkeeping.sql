-- The tables beside those for the kinds of record. Run on format 1, this adds what that lacks.

CREATE TABLE IF NOT EXISTS oddlot_store (
    version  bigint NOT NULL,
    revision bigint NOT NULL  -- grows by one with each save; writers lock this one row
);
ALTER TABLE oddlot_store ADD PRIMARY KEY (version);
INSERT INTO oddlot_store SELECT 0, 0 WHERE NOT EXISTS (SELECT FROM oddlot_store);

-- What each save deleted, so that running programs learn of it.
CREATE TABLE IF NOT EXISTS oddlot_removed (
    kind     text   NOT NULL,
    key      text   NOT NULL,
    revision bigint NOT NULL
);
ALTER TABLE oddlot_removed ADD COLUMN number bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY;
CREATE INDEX IF NOT EXISTS oddlot_removed_revision_idx ON oddlot_removed (revision);

-- One row for each save, by which a writer that lost the answer learns that it took effect.
CREATE TABLE IF NOT EXISTS oddlot_saves (
    receipt  text PRIMARY KEY,
    revision bigint      NOT NULL,
    saved_at timestamptz NOT NULL DEFAULT now(),
    saved_by text        NOT NULL DEFAULT current_user
);

CREATE TABLE oddlot_history (
    revision bigint    NOT NULL,
    number   bigint    NOT NULL,  -- its place within the save
    "when"   timestamp NOT NULL,  -- by the clock of whoever saved
    who      text      NOT NULL,
    car_id   text,
    car      text,
    field    text      NOT NULL,
    old      text,
    new      text,
    PRIMARY KEY (revision, number)
);
