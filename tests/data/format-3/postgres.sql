CREATE TABLE public.oddlot_cars (
    id text NOT NULL COLLATE pg_catalog."C",
    year integer,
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
    extra json,
    vin_tag bigint,
    stock_tag bigint,
    revision bigint NOT NULL,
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
    sale_id text,
    import_key text,
    stock_number bigint
);
CREATE TABLE public.oddlot_data (
    key text NOT NULL,
    name text NOT NULL,
    value text NOT NULL,
    revision bigint NOT NULL,
    number bigint NOT NULL
);
CREATE TABLE public.oddlot_dealers (
    key text NOT NULL,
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
CREATE TABLE public.oddlot_feeds (
    key text NOT NULL,
    name text,
    options json,
    revision bigint NOT NULL,
    number bigint NOT NULL
);
CREATE TABLE public.oddlot_game (
    size integer NOT NULL,
    dandelions text NOT NULL,
    wind text NOT NULL,
    moves text[] NOT NULL,
    revision bigint NOT NULL,
    key text DEFAULT ''::text NOT NULL,
    rules text,
    puzzle bigint,
    number bigint NOT NULL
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
    key text NOT NULL,
    name text NOT NULL,
    count bigint NOT NULL,
    "position" bigint,
    revision bigint NOT NULL,
    bag text,
    number bigint NOT NULL,
    CONSTRAINT oddlot_items_count_check CHECK ((count > 0))
);
CREATE TABLE public.oddlot_removed (
    kind text NOT NULL,
    key text NOT NULL,
    revision bigint NOT NULL,
    number bigint NOT NULL
);
CREATE TABLE public.oddlot_saves (
    receipt text NOT NULL,
    revision bigint NOT NULL,
    saved_at timestamp with time zone DEFAULT now() NOT NULL,
    saved_by text DEFAULT CURRENT_USER NOT NULL
);
CREATE TABLE public.oddlot_store (
    version bigint NOT NULL,
    revision bigint NOT NULL,
    retired_stock text
);
INSERT INTO public.oddlot_cars VALUES ('06b344db3719aae8efff2c6a', NULL, 'Fiat', 'Uno', NULL, NULL, 700.00, NULL, NULL, 'ODD-2E09CB281E71', 'North', NULL, NULL, NULL, '{"Notes":"two\nlines"}', NULL, -3853914785471760137, 1, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"Auction":"2026-06-01"}', NULL, NULL, '109f1c92801c2b1a', NULL);
INSERT INTO public.oddlot_cars VALUES ('06b344db3719aae8efff2c6b', 2012, 'Toyota', 'Yaris', NULL, 'JTDJTUD38CD514425', 7400.00, '61000 mi', 5100.00, '1001', NULL, '2026-05-04', 6900.00, '2026-05-20', '{"Trim":"LE"}', 1729705142957239700, -4229109701447419088, 1, 'Ann', NULL, '555-0199', NULL, '{"doc":85,"title":20}', 356.25, '6.25', NULL, NULL, '1G4AH59H45G118341', '06b344db3719aae8efff2c6e', 1200.00, NULL, 250.00, 1000.00, 'City Auction', NULL, '1001', 'Ann', 250.00, NULL, NULL, '[{"id":"06b344db3719aae8efff2c6c","on":"2026-05-07","amount":"420.50","what":"tyres","vendor":"Joe"}]', '06b344db3719aae8efff2c6d', NULL, 1001);
INSERT INTO public.oddlot_cars VALUES ('06b344db3719aae8efff2c6e', 2005, 'Buick', NULL, NULL, '1G4AH59H45G118341', NULL, NULL, 1200.00, '1002', NULL, '2026-05-20', NULL, NULL, NULL, -2028089212976297624, -4221459172354959355, 1, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'Ann', 'JTDJTUD38CD514425', '1002', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1002);
INSERT INTO public.oddlot_data VALUES ('hp', 'hp', '12', 1, 1);
INSERT INTO public.oddlot_data VALUES ('party', 'Party', '[{"name":"Ann","gold":1.50},null]', 1, 2);
INSERT INTO public.oddlot_dealers VALUES ('', NULL, 'Ace Autos', NULL, NULL, '6.25', 85.00, NULL, NULL, 1, 1);
INSERT INTO public.oddlot_dealers VALUES ('north', 'North', NULL, NULL, NULL, '7', NULL, NULL, NULL, 1, 2);
INSERT INTO public.oddlot_feeds VALUES ('auction', 'Auction', '{"map price":"Ask","location":"North"}', 1, 1);
INSERT INTO public.oddlot_game VALUES (6, 'human', 'greedy', '{c3,nw}', 1, '', NULL, NULL, 1);
INSERT INTO public.oddlot_history VALUES (1, 1, '2026-06-01 00:00:00', 'ann', NULL, NULL, 'dealer name', NULL, 'Ace Autos');
INSERT INTO public.oddlot_history VALUES (1, 2, '2026-06-01 00:00:00', 'ann', NULL, NULL, 'dealer tax_rate', NULL, '6.25');
INSERT INTO public.oddlot_history VALUES (1, 3, '2026-06-01 00:00:00', 'ann', NULL, NULL, 'dealer doc_fee', NULL, '85');
INSERT INTO public.oddlot_history VALUES (1, 4, '2026-06-01 00:00:00', 'ann', NULL, NULL, 'dealer tax_rate at North', NULL, '7');
INSERT INTO public.oddlot_history VALUES (1, 5, '2026-06-01 00:00:00', 'ann', '06b344db3719aae8efff2c6a', 'ODD-2E09CB281E71', 'added', NULL, 'make: Fiat, model: Uno, price: 700, stock: ODD-2E09CB281E71, location: North, Auction: 2026-06-01, Notes: "two\nlines"');
INSERT INTO public.oddlot_history VALUES (1, 6, '2026-06-01 00:00:00', 'ann', '06b344db3719aae8efff2c6b', 'JTDJTUD38CD514425', 'added', NULL, 'year: 2012, make: Toyota, model: Yaris, vin: JTDJTUD38CD514425, price: 7400, mileage: 61000 mi, cost: 5100, stock: 1001, acquired: 2026-05-04, seller: City Auction, Trim: LE');
INSERT INTO public.oddlot_history VALUES (1, 7, '2026-06-01 00:00:00', 'ann', '06b344db3719aae8efff2c6b', 'JTDJTUD38CD514425', 'sold_for', NULL, '6900');
INSERT INTO public.oddlot_history VALUES (1, 8, '2026-06-01 00:00:00', 'ann', '06b344db3719aae8efff2c6b', 'JTDJTUD38CD514425', 'sold_on', NULL, '2026-05-20');
INSERT INTO public.oddlot_history VALUES (1, 9, '2026-06-01 00:00:00', 'ann', '06b344db3719aae8efff2c6b', 'JTDJTUD38CD514425', 'buyer', NULL, 'Ann');
INSERT INTO public.oddlot_history VALUES (1, 10, '2026-06-01 00:00:00', 'ann', '06b344db3719aae8efff2c6b', 'JTDJTUD38CD514425', 'buyer_phone', NULL, '555-0199');
INSERT INTO public.oddlot_history VALUES (1, 11, '2026-06-01 00:00:00', 'ann', '06b344db3719aae8efff2c6b', 'JTDJTUD38CD514425', 'doc', NULL, '85');
INSERT INTO public.oddlot_history VALUES (1, 12, '2026-06-01 00:00:00', 'ann', '06b344db3719aae8efff2c6b', 'JTDJTUD38CD514425', 'title', NULL, '20');
INSERT INTO public.oddlot_history VALUES (1, 13, '2026-06-01 00:00:00', 'ann', '06b344db3719aae8efff2c6b', 'JTDJTUD38CD514425', 'tax', NULL, '356.25');
INSERT INTO public.oddlot_history VALUES (1, 14, '2026-06-01 00:00:00', 'ann', '06b344db3719aae8efff2c6b', 'JTDJTUD38CD514425', 'tax_rate', NULL, '6.25');
INSERT INTO public.oddlot_history VALUES (1, 15, '2026-06-01 00:00:00', 'ann', '06b344db3719aae8efff2c6b', 'JTDJTUD38CD514425', 'trade_vin', NULL, '1G4AH59H45G118341');
INSERT INTO public.oddlot_history VALUES (1, 16, '2026-06-01 00:00:00', 'ann', '06b344db3719aae8efff2c6b', 'JTDJTUD38CD514425', 'allowance', NULL, '1200');
INSERT INTO public.oddlot_history VALUES (1, 17, '2026-06-01 00:00:00', 'ann', '06b344db3719aae8efff2c6b', 'JTDJTUD38CD514425', 'deposit', NULL, '250');
INSERT INTO public.oddlot_history VALUES (1, 18, '2026-06-01 00:00:00', 'ann', '06b344db3719aae8efff2c6b', 'JTDJTUD38CD514425', 'down', NULL, '1000');
INSERT INTO public.oddlot_history VALUES (1, 19, '2026-06-01 00:00:00', 'ann', '06b344db3719aae8efff2c6b', 'JTDJTUD38CD514425', 'held_for', NULL, 'Ann');
INSERT INTO public.oddlot_history VALUES (1, 20, '2026-06-01 00:00:00', 'ann', '06b344db3719aae8efff2c6b', 'JTDJTUD38CD514425', 'hold_deposit', NULL, '250');
INSERT INTO public.oddlot_history VALUES (1, 21, '2026-06-01 00:00:00', 'ann', '06b344db3719aae8efff2c6b', 'JTDJTUD38CD514425', 'expense', NULL, '420.50 for tyres on 2026-05-07, to Joe');
INSERT INTO public.oddlot_history VALUES (1, 22, '2026-06-01 00:00:00', 'ann', '06b344db3719aae8efff2c6e', '1G4AH59H45G118341', 'added', NULL, 'year: 2005, make: Buick, vin: 1G4AH59H45G118341, cost: 1200, stock: 1002, acquired: 2026-05-20, seller: Ann, traded_for: JTDJTUD38CD514425');
INSERT INTO public.oddlot_items VALUES ('gold coin', 'gold coin', 40, 1, 1, NULL, 1);
INSERT INTO public.oddlot_items VALUES ('	ann	épée', 'épée', 2, 2, 1, 'Ann', 2);
INSERT INTO public.oddlot_items VALUES ('	ann	gold coin', 'gold coin', 2, 3, 1, 'Ann', 3);
INSERT INTO public.oddlot_saves VALUES ('5ef736d6d150a8f2', 1, '2026-12-30 00:17:56.312209+00', 'oddlot');
INSERT INTO public.oddlot_store VALUES (3, 1, '1003');
ALTER TABLE ONLY public.oddlot_cars
    ADD CONSTRAINT oddlot_cars_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.oddlot_data
    ADD CONSTRAINT oddlot_data_pkey PRIMARY KEY (number);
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
CREATE INDEX oddlot_cars_stock_number_idx ON public.oddlot_cars USING btree (stock_number);
CREATE INDEX oddlot_cars_stock_tag_idx ON public.oddlot_cars USING btree (stock_tag);
CREATE INDEX oddlot_cars_vin_tag_idx ON public.oddlot_cars USING btree (vin_tag);
CREATE UNIQUE INDEX oddlot_data_md5_idx ON public.oddlot_data USING btree (md5(key));
CREATE INDEX oddlot_data_revision_idx ON public.oddlot_data USING btree (revision);
CREATE UNIQUE INDEX oddlot_dealers_md5_idx ON public.oddlot_dealers USING btree (md5(key));
CREATE UNIQUE INDEX oddlot_feeds_md5_idx ON public.oddlot_feeds USING btree (md5(key));
CREATE UNIQUE INDEX oddlot_game_md5_idx ON public.oddlot_game USING btree (md5(key));
CREATE INDEX oddlot_history_car_id_idx ON public.oddlot_history USING btree (car_id);
CREATE UNIQUE INDEX oddlot_items_md5_idx ON public.oddlot_items USING btree (md5(key));
CREATE INDEX oddlot_items_revision_idx ON public.oddlot_items USING btree (revision);
CREATE INDEX oddlot_removed_revision_idx ON public.oddlot_removed USING btree (revision);
CREATE INDEX oddlot_saves_revision_idx ON public.oddlot_saves USING btree (revision);
