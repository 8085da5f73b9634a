-- A replica lacks sequences, so rows are numbered by the writer, which holds the lock.
ALTER TABLE oddlot_removed ALTER number DROP IDENTITY;
ALTER TABLE oddlot_items ALTER number DROP IDENTITY, ALTER position DROP NOT NULL;
ALTER TABLE oddlot_game ALTER number DROP IDENTITY;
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

CREATE TABLE oddlot_data (
    key text NOT NULL, name text NOT NULL, value text NOT NULL,
    revision bigint NOT NULL, number bigint PRIMARY KEY
);
CREATE UNIQUE INDEX ON oddlot_data (md5(key));
CREATE INDEX ON oddlot_data (revision);
