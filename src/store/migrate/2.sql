-- Replication needs primary keys.
ALTER TABLE oddlot_store ADD PRIMARY KEY (version);
ALTER TABLE oddlot_removed ADD number bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY;
ALTER TABLE oddlot_items ADD bag text, ADD number bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY;
ALTER TABLE oddlot_game ADD key text NOT NULL DEFAULT '', ADD rules text, ADD puzzle bigint,
    ADD number bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY;
CREATE UNIQUE INDEX ON oddlot_game (md5(key));

ALTER TABLE oddlot_cars
    ADD buyer text, ADD buyer_address text, ADD buyer_phone text, ADD salesperson text, ADD fees json,
    ADD tax numeric(14, 2), ADD tax_rate text, ADD trade_credit text, ADD tax_fees text,
    ADD trade_vin text, ADD trade_id text, ADD allowance numeric(14, 2), ADD payoff numeric(14, 2),
    ADD deposit numeric(14, 2), ADD down numeric(14, 2), ADD seller text, ADD traded_for text,
    ADD given_stock text, ADD held_for text, ADD hold_deposit numeric(14, 2), ADD held_until date,
    ADD feeds json, ADD expenses json;

CREATE TABLE oddlot_dealers (
    key text NOT NULL, location text, name text, address text, phone text, tax_rate text,
    doc_fee numeric(14, 2), trade_credit text, tax_fees text,
    revision bigint NOT NULL, number bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY
);
CREATE UNIQUE INDEX ON oddlot_dealers (md5(key));

CREATE TABLE oddlot_feeds (
    key text NOT NULL, name text, options json,
    revision bigint NOT NULL, number bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY
);
CREATE UNIQUE INDEX ON oddlot_feeds (md5(key));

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
