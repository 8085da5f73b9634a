CREATE TABLE oddlot_store (
    version  bigint NOT NULL,
    revision bigint NOT NULL  -- grows by one with each save; writers lock this one row
);
INSERT INTO oddlot_store VALUES (1, 0);

-- What each save deleted, so that running programs learn of it.
CREATE TABLE oddlot_removed (kind text NOT NULL, key text NOT NULL, revision bigint NOT NULL);
CREATE INDEX ON oddlot_removed (revision);

-- One row for each save, by which a program learns whether the store has it.
CREATE TABLE oddlot_saves (
    receipt  text PRIMARY KEY,
    revision bigint      NOT NULL,
    saved_at timestamptz NOT NULL DEFAULT now(),
    saved_by text        NOT NULL DEFAULT current_user
);

CREATE TABLE oddlot_cars (
    id text COLLATE "C" PRIMARY KEY, year integer, make text, model text, color text, vin text,
    price numeric(14, 2), mileage text, cost numeric(14, 2), stock text, location text, acquired date,
    sold_for numeric(14, 2), sold_on date, extra json,
    vin_tag bigint, stock_tag bigint,  -- hashes, by which a car is fetched alone
    revision bigint NOT NULL
);
CREATE INDEX ON oddlot_cars (revision);
CREATE INDEX ON oddlot_cars (vin_tag);
CREATE INDEX ON oddlot_cars (stock_tag);

CREATE TABLE oddlot_items (
    key text NOT NULL, name text NOT NULL, count bigint NOT NULL CHECK (count > 0),
    position bigint NOT NULL, revision bigint NOT NULL
);
-- A name may be too long to index, so its hash is.
CREATE UNIQUE INDEX ON oddlot_items (md5(key));
CREATE INDEX ON oddlot_items (revision);

CREATE TABLE oddlot_game (
    size integer NOT NULL, dandelions text NOT NULL, wind text NOT NULL, moves text[] NOT NULL,
    revision bigint NOT NULL
);
