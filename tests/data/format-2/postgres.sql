CREATE TABLE public.oddlot_cars (
    id text NOT NULL COLLATE pg_catalog."C",
    year bigint,
    make text,
    model text,
    color text,
    vin text,
    price numeric(14,2),
    mileage text,
    cost numeric(14,2),
    stock text,
    location text,
    acquired date,
    sold_for numeric(14,2),
    sold_on date,
    buyer text,
    buyer_address text,
    buyer_phone text,
    salesperson text,
    fees json,
    tax numeric(14,2),
    tax_rate text,
    trade_credit text,
    tax_fees text,
    trade_vin text,
    trade_id text,
    allowance numeric(14,2),
    payoff numeric(14,2),
    deposit numeric(14,2),
    down numeric(14,2),
    seller text,
    traded_for text,
    given_stock text,
    held_for text,
    hold_deposit numeric(14,2),
    held_until date,
    feeds json,
    expenses json,
    extra json,
    vin_tag bigint,
    stock_tag bigint,
    revision bigint NOT NULL
);
CREATE TABLE public.oddlot_dealers (
    key text DEFAULT ''::text NOT NULL,
    location text,
    name text,
    address text,
    phone text,
    tax_rate text,
    doc_fee numeric(14,2),
    trade_credit text,
    tax_fees text,
    revision bigint NOT NULL,
    number bigint NOT NULL
);
ALTER TABLE public.oddlot_dealers ALTER COLUMN number ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.oddlot_dealers_number_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.oddlot_feeds (
    key text DEFAULT ''::text NOT NULL,
    name text,
    options json,
    revision bigint NOT NULL,
    number bigint NOT NULL
);
ALTER TABLE public.oddlot_feeds ALTER COLUMN number ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.oddlot_feeds_number_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.oddlot_game (
    key text DEFAULT ''::text NOT NULL,
    size bigint,
    rules text,
    dandelions text,
    wind text,
    moves text[],
    puzzle bigint,
    revision bigint NOT NULL,
    number bigint NOT NULL
);
ALTER TABLE public.oddlot_game ALTER COLUMN number ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.oddlot_game_number_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.oddlot_history (
    revision bigint NOT NULL,
    number bigint NOT NULL,
    "when" timestamp without time zone NOT NULL,
    who text NOT NULL,
    car_id text,
    car text,
    field text NOT NULL,
    old text,
    new text
);
CREATE TABLE public.oddlot_items (
    key text DEFAULT ''::text NOT NULL,
    bag text,
    name text,
    count bigint,
    "position" bigint,
    revision bigint NOT NULL,
    number bigint NOT NULL
);
ALTER TABLE public.oddlot_items ALTER COLUMN number ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.oddlot_items_number_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.oddlot_removed (
    kind text NOT NULL,
    key text NOT NULL,
    revision bigint NOT NULL,
    number bigint NOT NULL
);
ALTER TABLE public.oddlot_removed ALTER COLUMN number ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.oddlot_removed_number_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.oddlot_saves (
    receipt text NOT NULL,
    revision bigint NOT NULL,
    saved_at timestamp with time zone DEFAULT now() NOT NULL,
    saved_by text DEFAULT CURRENT_USER NOT NULL
);
CREATE TABLE public.oddlot_store (
    version bigint NOT NULL,
    revision bigint NOT NULL
);
INSERT INTO public.oddlot_cars VALUES ('06b2eb8755e1fb2daa63eb71', 2005, 'Buick', NULL, NULL, '1G4AH59H45G118341', NULL, NULL, 1200.00, '1002', NULL, '2026-05-20', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'Ann', 'JTDJTUD38CD514425', '1002', NULL, NULL, NULL, NULL, NULL, NULL, -2028089212976297624, -4221459172354959355, 1);
INSERT INTO public.oddlot_cars VALUES ('06b2eb8755e1fb2daa63eb6d', 2015, 'Škoda', 'Octavia', 'Dark Green', '007', 7450.50, '82000 km', NULL, NULL, 'North', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'Bob', 100.00, '2026-06-30', '{"Auction":"2026-06-01"}', NULL, '{"Notes":"two\nlines"}', 1376893675390184495, NULL, 1);
INSERT INTO public.oddlot_cars VALUES ('06b2eb8755e1fb2daa63eb6e', 2012, 'Toyota', 'Yaris', NULL, 'JTDJTUD38CD514425', 7400.00, NULL, 5100.00, '1001', NULL, '2026-05-04', 6900.00, '2026-05-20', 'Ann', '1 Elm St', '555-0199', 'Cy', '{"doc":85,"title":20}', 356.25, '6.25', 'yes', 'no', '1G4AH59H45G118341', '06b2eb8755e1fb2daa63eb71', 1200.00, 300.00, 250.00, 1000.00, 'City Auction', NULL, '1001', 'Ann', 250.00, NULL, NULL, '[{"id":"06b2eb8755e1fb2daa63eb6f","on":"2026-05-07","amount":"420.50","what":"tyres","vendor":"Joe"},{"id":"06b2eb8755e1fb2daa63eb70","on":"2026-05-08","amount":-20,"what":"refund"}]', NULL, 1729705142957239700, -4229109701447419088, 1);
INSERT INTO public.oddlot_dealers OVERRIDING SYSTEM VALUE VALUES ('', NULL, 'Ace Autos', '12 Main St', '555-0100', '6.25', 85.00, 'yes', 'no', 1, 1);
INSERT INTO public.oddlot_dealers OVERRIDING SYSTEM VALUE VALUES ('north', 'North', NULL, NULL, NULL, '7', NULL, NULL, NULL, 1, 2);
INSERT INTO public.oddlot_feeds OVERRIDING SYSTEM VALUE VALUES ('auction', 'Auction', '{"map price":"Ask","location":"North","unit":"km"}', 1, 1);
INSERT INTO public.oddlot_game OVERRIDING SYSTEM VALUE VALUES ('', 6, 'double', 'human', 'greedy', '{c3,d2,n}', NULL, 1, 1);
INSERT INTO public.oddlot_history VALUES (1, 1, '2026-06-01 00:00:00', 'ann', NULL, NULL, 'dealer name', NULL, 'Ace Autos');
INSERT INTO public.oddlot_history VALUES (1, 2, '2026-06-01 00:00:00', 'ann', NULL, NULL, 'dealer address', NULL, '12 Main St');
INSERT INTO public.oddlot_history VALUES (1, 3, '2026-06-01 00:00:00', 'ann', NULL, NULL, 'dealer phone', NULL, '555-0100');
INSERT INTO public.oddlot_history VALUES (1, 4, '2026-06-01 00:00:00', 'ann', NULL, NULL, 'dealer tax_rate', NULL, '6.25');
INSERT INTO public.oddlot_history VALUES (1, 5, '2026-06-01 00:00:00', 'ann', NULL, NULL, 'dealer doc_fee', NULL, '85');
INSERT INTO public.oddlot_history VALUES (1, 6, '2026-06-01 00:00:00', 'ann', NULL, NULL, 'dealer trade_credit', NULL, 'yes');
INSERT INTO public.oddlot_history VALUES (1, 7, '2026-06-01 00:00:00', 'ann', NULL, NULL, 'dealer tax_fees', NULL, 'no');
INSERT INTO public.oddlot_history VALUES (1, 8, '2026-06-01 00:00:00', 'ann', NULL, NULL, 'dealer tax_rate at North', NULL, '7');
INSERT INTO public.oddlot_history VALUES (1, 9, '2026-06-01 00:00:00', 'ann', '06b2eb8755e1fb2daa63eb6d', '007', 'added', NULL, 'year: 2015, make: Škoda, model: Octavia, color: Dark Green, vin: 007, price: 7450.50, mileage: 82000 km, location: North, Auction: 2026-06-01, Notes: "two\nlines"');
INSERT INTO public.oddlot_history VALUES (1, 10, '2026-06-01 00:00:00', 'ann', '06b2eb8755e1fb2daa63eb6d', '007', 'held_for', NULL, 'Bob');
INSERT INTO public.oddlot_history VALUES (1, 11, '2026-06-01 00:00:00', 'ann', '06b2eb8755e1fb2daa63eb6d', '007', 'hold_deposit', NULL, '100');
INSERT INTO public.oddlot_history VALUES (1, 12, '2026-06-01 00:00:00', 'ann', '06b2eb8755e1fb2daa63eb6d', '007', 'held_until', NULL, '2026-06-30');
INSERT INTO public.oddlot_history VALUES (1, 13, '2026-06-01 00:00:00', 'ann', '06b2eb8755e1fb2daa63eb6e', 'JTDJTUD38CD514425', 'added', NULL, 'year: 2012, make: Toyota, model: Yaris, vin: JTDJTUD38CD514425, price: 7400, cost: 5100, stock: 1001, acquired: 2026-05-04, seller: City Auction');
INSERT INTO public.oddlot_history VALUES (1, 14, '2026-06-01 00:00:00', 'ann', '06b2eb8755e1fb2daa63eb6e', 'JTDJTUD38CD514425', 'sold_for', NULL, '6900');
INSERT INTO public.oddlot_history VALUES (1, 15, '2026-06-01 00:00:00', 'ann', '06b2eb8755e1fb2daa63eb6e', 'JTDJTUD38CD514425', 'sold_on', NULL, '2026-05-20');
INSERT INTO public.oddlot_history VALUES (1, 16, '2026-06-01 00:00:00', 'ann', '06b2eb8755e1fb2daa63eb6e', 'JTDJTUD38CD514425', 'buyer', NULL, 'Ann');
INSERT INTO public.oddlot_history VALUES (1, 17, '2026-06-01 00:00:00', 'ann', '06b2eb8755e1fb2daa63eb6e', 'JTDJTUD38CD514425', 'buyer_address', NULL, '1 Elm St');
INSERT INTO public.oddlot_history VALUES (1, 18, '2026-06-01 00:00:00', 'ann', '06b2eb8755e1fb2daa63eb6e', 'JTDJTUD38CD514425', 'buyer_phone', NULL, '555-0199');
INSERT INTO public.oddlot_history VALUES (1, 19, '2026-06-01 00:00:00', 'ann', '06b2eb8755e1fb2daa63eb6e', 'JTDJTUD38CD514425', 'salesperson', NULL, 'Cy');
INSERT INTO public.oddlot_history VALUES (1, 20, '2026-06-01 00:00:00', 'ann', '06b2eb8755e1fb2daa63eb6e', 'JTDJTUD38CD514425', 'doc', NULL, '85');
INSERT INTO public.oddlot_history VALUES (1, 21, '2026-06-01 00:00:00', 'ann', '06b2eb8755e1fb2daa63eb6e', 'JTDJTUD38CD514425', 'title', NULL, '20');
INSERT INTO public.oddlot_history VALUES (1, 22, '2026-06-01 00:00:00', 'ann', '06b2eb8755e1fb2daa63eb6e', 'JTDJTUD38CD514425', 'tax', NULL, '356.25');
INSERT INTO public.oddlot_history VALUES (1, 23, '2026-06-01 00:00:00', 'ann', '06b2eb8755e1fb2daa63eb6e', 'JTDJTUD38CD514425', 'tax_rate', NULL, '6.25');
INSERT INTO public.oddlot_history VALUES (1, 24, '2026-06-01 00:00:00', 'ann', '06b2eb8755e1fb2daa63eb6e', 'JTDJTUD38CD514425', 'trade_credit', NULL, 'yes');
INSERT INTO public.oddlot_history VALUES (1, 25, '2026-06-01 00:00:00', 'ann', '06b2eb8755e1fb2daa63eb6e', 'JTDJTUD38CD514425', 'tax_fees', NULL, 'no');
INSERT INTO public.oddlot_history VALUES (1, 26, '2026-06-01 00:00:00', 'ann', '06b2eb8755e1fb2daa63eb6e', 'JTDJTUD38CD514425', 'trade_vin', NULL, '1G4AH59H45G118341');
INSERT INTO public.oddlot_history VALUES (1, 27, '2026-06-01 00:00:00', 'ann', '06b2eb8755e1fb2daa63eb6e', 'JTDJTUD38CD514425', 'allowance', NULL, '1200');
INSERT INTO public.oddlot_history VALUES (1, 28, '2026-06-01 00:00:00', 'ann', '06b2eb8755e1fb2daa63eb6e', 'JTDJTUD38CD514425', 'payoff', NULL, '300');
INSERT INTO public.oddlot_history VALUES (1, 29, '2026-06-01 00:00:00', 'ann', '06b2eb8755e1fb2daa63eb6e', 'JTDJTUD38CD514425', 'deposit', NULL, '250');
INSERT INTO public.oddlot_history VALUES (1, 30, '2026-06-01 00:00:00', 'ann', '06b2eb8755e1fb2daa63eb6e', 'JTDJTUD38CD514425', 'down', NULL, '1000');
INSERT INTO public.oddlot_history VALUES (1, 31, '2026-06-01 00:00:00', 'ann', '06b2eb8755e1fb2daa63eb6e', 'JTDJTUD38CD514425', 'held_for', NULL, 'Ann');
INSERT INTO public.oddlot_history VALUES (1, 32, '2026-06-01 00:00:00', 'ann', '06b2eb8755e1fb2daa63eb6e', 'JTDJTUD38CD514425', 'hold_deposit', NULL, '250');
INSERT INTO public.oddlot_history VALUES (1, 33, '2026-06-01 00:00:00', 'ann', '06b2eb8755e1fb2daa63eb6e', 'JTDJTUD38CD514425', 'expense', NULL, '420.50 for tyres on 2026-05-07, to Joe');
INSERT INTO public.oddlot_history VALUES (1, 34, '2026-06-01 00:00:00', 'ann', '06b2eb8755e1fb2daa63eb6e', 'JTDJTUD38CD514425', 'expense', NULL, '-20 for refund on 2026-05-08');
INSERT INTO public.oddlot_history VALUES (1, 35, '2026-06-01 00:00:00', 'ann', '06b2eb8755e1fb2daa63eb71', '1G4AH59H45G118341', 'added', NULL, 'year: 2005, make: Buick, vin: 1G4AH59H45G118341, cost: 1200, stock: 1002, acquired: 2026-05-20, seller: Ann, traded_for: JTDJTUD38CD514425');
INSERT INTO public.oddlot_items OVERRIDING SYSTEM VALUE VALUES ('gold coin', NULL, 'gold coin', 42, 0, 1, 1);
INSERT INTO public.oddlot_items OVERRIDING SYSTEM VALUE VALUES ('	ann	épée', 'Ann', 'épée', 2, 1, 1, 2);
INSERT INTO public.oddlot_saves VALUES ('c24a04e2ed6f5570', 1, '2026-12-25 18:41:05.27585+00', 'oddlot');
INSERT INTO public.oddlot_store VALUES (2, 1);
SELECT pg_catalog.setval('public.oddlot_dealers_number_seq', 2, true);
SELECT pg_catalog.setval('public.oddlot_feeds_number_seq', 1, true);
SELECT pg_catalog.setval('public.oddlot_game_number_seq', 1, true);
SELECT pg_catalog.setval('public.oddlot_items_number_seq', 2, true);
SELECT pg_catalog.setval('public.oddlot_removed_number_seq', 1, false);
ALTER TABLE ONLY public.oddlot_cars
    ADD CONSTRAINT oddlot_cars_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.oddlot_dealers
    ADD CONSTRAINT oddlot_dealers_pkey PRIMARY KEY (number);
ALTER TABLE ONLY public.oddlot_feeds
    ADD CONSTRAINT oddlot_feeds_pkey PRIMARY KEY (number);
ALTER TABLE ONLY public.oddlot_game
    ADD CONSTRAINT oddlot_game_pkey PRIMARY KEY (number);
ALTER TABLE ONLY public.oddlot_history
    ADD CONSTRAINT oddlot_history_pkey PRIMARY KEY (revision, number);
ALTER TABLE ONLY public.oddlot_items
    ADD CONSTRAINT oddlot_items_pkey PRIMARY KEY (number);
ALTER TABLE ONLY public.oddlot_removed
    ADD CONSTRAINT oddlot_removed_pkey PRIMARY KEY (number);
ALTER TABLE ONLY public.oddlot_saves
    ADD CONSTRAINT oddlot_saves_pkey PRIMARY KEY (receipt);
ALTER TABLE ONLY public.oddlot_store
    ADD CONSTRAINT oddlot_store_pkey PRIMARY KEY (version);
CREATE INDEX oddlot_cars_revision_idx ON public.oddlot_cars USING btree (revision);
CREATE INDEX oddlot_cars_stock_tag_idx ON public.oddlot_cars USING btree (stock_tag);
CREATE INDEX oddlot_cars_vin_tag_idx ON public.oddlot_cars USING btree (vin_tag);
CREATE UNIQUE INDEX oddlot_dealers_md5_idx ON public.oddlot_dealers USING btree (md5(key));
CREATE INDEX oddlot_dealers_revision_idx ON public.oddlot_dealers USING btree (revision);
CREATE UNIQUE INDEX oddlot_feeds_md5_idx ON public.oddlot_feeds USING btree (md5(key));
CREATE INDEX oddlot_feeds_revision_idx ON public.oddlot_feeds USING btree (revision);
CREATE UNIQUE INDEX oddlot_game_md5_idx ON public.oddlot_game USING btree (md5(key));
CREATE INDEX oddlot_game_revision_idx ON public.oddlot_game USING btree (revision);
CREATE UNIQUE INDEX oddlot_items_md5_idx ON public.oddlot_items USING btree (md5(key));
CREATE INDEX oddlot_items_revision_idx ON public.oddlot_items USING btree (revision);
CREATE INDEX oddlot_removed_revision_idx ON public.oddlot_removed USING btree (revision);
