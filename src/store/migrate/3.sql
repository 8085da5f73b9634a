-- A replica lacks sequences, so rows are numbered by the writer, which holds the lock.
ALTER TABLE oddlot_removed ALTER number DROP IDENTITY;
ALTER TABLE oddlot_items ALTER number DROP IDENTITY, ALTER position DROP NOT NULL;
ALTER TABLE oddlot_game ALTER number DROP IDENTITY, ADD round bigint, ADD to_beat bigint;
ALTER TABLE oddlot_dealers ALTER number DROP IDENTITY;
ALTER TABLE oddlot_feeds ALTER number DROP IDENTITY;

ALTER TABLE oddlot_store ADD retired_stock text;
CREATE INDEX ON oddlot_saves (revision);
CREATE INDEX ON oddlot_history (car_id);

-- `stock_number` is the digits of a stock number that counts up, to find the highest by.
ALTER TABLE oddlot_cars ADD sale_id text, ADD import_key text, ADD stock_number bigint;
UPDATE oddlot_cars SET stock_number = substring(stock FROM '[0-9]+$')::bigint
    WHERE stock ~ '^[^ -@[-`{-~]{0,4}[- #]*[0-9]{1,18}$' AND stock !~ '^ODD-[0-9]';
CREATE INDEX ON oddlot_cars (stock_number);

ALTER TABLE oddlot_cars
    ADD customer text, ADD co_buyer text, ADD co_customer text, ADD commission text,
    ADD commission_min numeric(14, 2), ADD fee_kinds json, ADD exempt text, ADD acv numeric(14, 2),
    ADD lienholder text, ADD paid_by text, ADD lender text, ADD apr text, ADD months integer,
    ADD bill json, ADD held_customer text, ADD costed_on date, ADD payments json, ADD moves json,
    ADD cancellations json;
ALTER TABLE oddlot_dealers
    ADD dates text, ADD commission text, ADD commission_min numeric(14, 2), ADD fees json, ADD kinds json;

CREATE TABLE oddlot_closings (
    key text NOT NULL, month text NOT NULL,
    revision bigint NOT NULL, number bigint PRIMARY KEY
);
CREATE UNIQUE INDEX ON oddlot_closings (md5(key));

CREATE TABLE oddlot_customers (
    key text NOT NULL, name text, account text, phone text, address text, email text, renamed_to text,
    revision bigint NOT NULL, number bigint PRIMARY KEY
);
CREATE UNIQUE INDEX ON oddlot_customers (md5(key));
CREATE INDEX ON oddlot_customers (revision);

CREATE TABLE oddlot_data (
    key text NOT NULL, name text NOT NULL, value text NOT NULL,
    revision bigint NOT NULL, number bigint PRIMARY KEY
);
CREATE UNIQUE INDEX ON oddlot_data (md5(key));
CREATE INDEX ON oddlot_data (revision);
