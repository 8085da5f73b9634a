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
    stock_number bigint,
    customer text,
    co_buyer text,
    co_customer text,
    commission text,
    commission_min numeric(14,2),
    fee_kinds json,
    exempt text,
    acv numeric(14,2),
    lienholder text,
    paid_by text,
    lender text,
    apr text,
    months integer,
    bill json,
    held_customer text,
    costed_on date,
    payments json,
    moves json,
    cancellations json
);
CREATE TABLE public.oddlot_closings (
    key text NOT NULL,
    month text NOT NULL,
    revision bigint NOT NULL,
    number bigint NOT NULL
);
CREATE TABLE public.oddlot_customers (
    key text NOT NULL,
    name text,
    account text,
    phone text,
    address text,
    email text,
    renamed_to text,
    revision bigint NOT NULL,
    number bigint NOT NULL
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
    number bigint NOT NULL,
    dates text,
    commission text,
    commission_min numeric(14,2),
    fees json,
    kinds json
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
    number bigint NOT NULL,
    round bigint,
    to_beat bigint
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
INSERT INTO public.oddlot_cars VALUES ('06b34a0cb2a355aef3f4dc2c', NULL, 'Fiat', 'Uno', NULL, NULL, 700.00, NULL, 300.00, 'ODD-41956DE12D17', 'North', '2026-05-02', NULL, NULL, '{"Notes":"two\nlines"}', NULL, 543037369516137956, 1, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"Auction":"2026-06-01"}', NULL, NULL, 'e74c2df1a59176ca', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '2026-06-01', NULL, NULL, NULL);
INSERT INTO public.oddlot_cars VALUES ('06b34a0cb2a355aef3f4dc2d', 2012, 'Toyota', 'Yaris', NULL, 'JTDJTUD38CD514425', 7400.00, '61000 mi', 5100.00, '1001', 'North', '2026-05-04', 6900.00, '2026-05-20', '{"Trim":"LE"}', 1729705142957239700, -4229109701447419088, 1, 'Ann', NULL, '555-0199', 'Tom', '{"doc":85,"prep":40,"title":20}', 401.80, '7', NULL, NULL, '1G4AH59H45G118341', '06b34a0cb2a355aef3f4dc37', 1200.00, 300.00, 250.00, 1000.00, 'City Auction', NULL, '1001', 'Ann', NULL, NULL, NULL, '[{"id":"06b34a0cb2a355aef3f4dc2e","on":"2026-05-07","amount":"420.50","what":"tyres","vendor":"Joe"}]', '06b34a0cb2a355aef3f4dc36', NULL, 1001, 'Ann #2', 'Bob', NULL, '20', 100.00, '{"prep":"taxed","title":"government"}', NULL, 1000.00, 'Bank', NULL, 'Ally', '9', 36, '{"doc_fee":"85","name":"Ace Autos","car_year":"2012","car_make":"Toyota","car_model":"Yaris","car_vin":"JTDJTUD38CD514425","car_price":"7400","car_mileage":"61000 mi","car_location":"North","trade_year":"2005","trade_make":"Buick","trade_vin":"1G4AH59H45G118341","trade_location":"North"}', 'Ann #2', NULL, '[{"id":"06b34a0cb2a355aef3f4dc2f","on":"2026-05-08","amount":100,"account":"Cy"},{"id":"06b34a0cb2a355aef3f4dc35","on":"2026-05-12","amount":250,"account":"Ann #2","from":"Ann"},{"id":"06b34a0cb2a355aef3f4dc38","on":"2026-05-25","amount":2000,"method":"wire","account":"Ally","role":"lender"}]', '[{"id":"06b34a0cb2a355aef3f4dc34","on":"2026-06-01"}]', '[{"id":"06b34a0cb2a355aef3f4dc33","on":"2026-05-11","sale":{"sold_for":7000,"sold_on":"2026-05-09","sale_id":"06b34a0cb2a355aef3f4dc30","buyer":"Cy","commission":"20","commission_min":100,"fees":{"doc":85,"prep":40},"fee_kinds":{"prep":"taxed"},"tax":0,"tax_rate":"6.25","exempt":"resale","trade_credit":null,"tax_fees":null,"trade_vin":"3FA6P0H78GR177774","trade_id":"06b34a0cb2a355aef3f4dc31","allowance":900,"acv":null,"payoff":null,"deposit":100,"down":50,"paid_by":"cash","apr":null,"months":null,"bill":{"doc_fee":"85","name":"Ace Autos","car_year":"2012","car_make":"Toyota","car_model":"Yaris","car_vin":"JTDJTUD38CD514425","car_price":"7400","car_mileage":"61000 mi","trade_year":"2016","trade_make":"Ford","trade_model":"Fusion","trade_vin":"3FA6P0H78GR177774"}},"trade_in":{"year":2016,"make":"Ford","model":"Fusion","vin":"3FA6P0H78GR177774","cost":900,"stock":"1002","acquired":"2026-05-09","seller":"Cy","traded_for":"JTDJTUD38CD514425","given_stock":"1002","costed_on":null,"expenses":[{"id":"06b34a0cb2a355aef3f4dc32","on":"2026-05-10","amount":30,"what":"wash"}]}}]');
INSERT INTO public.oddlot_cars VALUES ('06b34a0cb2a355aef3f4dc37', 2005, 'Buick', NULL, NULL, '1G4AH59H45G118341', NULL, NULL, 1000.00, '1003', 'North', '2026-05-20', NULL, NULL, NULL, -2028089212976297624, -7224277682574960565, 1, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'Ann', 'JTDJTUD38CD514425', '1003', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1003, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.oddlot_closings VALUES ('2026-05', '2026-05', 1, 1);
INSERT INTO public.oddlot_customers VALUES ('ann', 'Ann', NULL, '555-0100', NULL, 'ann@example.com', NULL, 1, 1);
INSERT INTO public.oddlot_customers VALUES ('ann #2', 'Ann', 'Ann #2', '555-0199', NULL, NULL, NULL, 1, 2);
INSERT INTO public.oddlot_customers VALUES ('cy', 'Cy', NULL, NULL, NULL, NULL, 'Cy Park', 1, 3);
INSERT INTO public.oddlot_customers VALUES ('cy park', 'Cy Park', NULL, NULL, NULL, NULL, NULL, 1, 4);
INSERT INTO public.oddlot_data VALUES ('hp', 'hp', '12', 1, 1);
INSERT INTO public.oddlot_data VALUES ('party', 'Party', '[{"name":"Ann","gold":1.50},null]', 1, 2);
INSERT INTO public.oddlot_dealers VALUES ('', NULL, 'Ace Autos', NULL, NULL, '6.25', 85.00, NULL, NULL, 1, 1, 'mdy', '20', 100.00, '{"prep":40}', '{"prep":"taxed"}');
INSERT INTO public.oddlot_dealers VALUES ('north', 'North', NULL, NULL, NULL, '7', NULL, NULL, NULL, 1, 2, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.oddlot_feeds VALUES ('auction', 'Auction', '{"map price":"Ask","location":"North"}', 1, 1);
INSERT INTO public.oddlot_game VALUES (6, 'human', 'greedy', '{c3,n}', 1, '', NULL, NULL, 1, NULL, NULL);
INSERT INTO public.oddlot_history VALUES (1, 1, '2026-06-01 00:00:00', 'ann', NULL, NULL, 'dealer name', NULL, 'Ace Autos');
INSERT INTO public.oddlot_history VALUES (1, 2, '2026-06-01 00:00:00', 'ann', NULL, NULL, 'dealer tax_rate', NULL, '6.25');
INSERT INTO public.oddlot_history VALUES (1, 3, '2026-06-01 00:00:00', 'ann', NULL, NULL, 'dealer doc_fee', NULL, '85');
INSERT INTO public.oddlot_history VALUES (1, 4, '2026-06-01 00:00:00', 'ann', NULL, NULL, 'dealer dates', NULL, 'mdy');
INSERT INTO public.oddlot_history VALUES (1, 5, '2026-06-01 00:00:00', 'ann', NULL, NULL, 'dealer commission', NULL, '20');
INSERT INTO public.oddlot_history VALUES (1, 6, '2026-06-01 00:00:00', 'ann', NULL, NULL, 'dealer commission_min', NULL, '100');
INSERT INTO public.oddlot_history VALUES (1, 7, '2026-06-01 00:00:00', 'ann', NULL, NULL, 'dealer prep', NULL, '40');
INSERT INTO public.oddlot_history VALUES (1, 8, '2026-06-01 00:00:00', 'ann', NULL, NULL, 'dealer prep', NULL, 'taxed');
INSERT INTO public.oddlot_history VALUES (1, 9, '2026-06-01 00:00:00', 'ann', NULL, NULL, 'dealer tax_rate at North', NULL, '7');
INSERT INTO public.oddlot_history VALUES (1, 10, '2026-06-01 00:00:00', 'ann', '06b34a0cb2a355aef3f4dc2c', 'ODD-41956DE12D17', 'added', NULL, 'make: Fiat, model: Uno, price: 700, cost: 300, stock: ODD-41956DE12D17, location: North, acquired: 2026-05-02, Auction: 2026-06-01, Notes: "two\nlines"');
INSERT INTO public.oddlot_history VALUES (1, 11, '2026-06-01 00:00:00', 'ann', '06b34a0cb2a355aef3f4dc2d', 'JTDJTUD38CD514425', 'added', NULL, 'year: 2012, make: Toyota, model: Yaris, vin: JTDJTUD38CD514425, price: 7400, mileage: 61000 mi, cost: 5100, stock: 1001, location: North, acquired: 2026-05-04, seller: City Auction, Trim: LE');
INSERT INTO public.oddlot_history VALUES (1, 12, '2026-06-01 00:00:00', 'ann', '06b34a0cb2a355aef3f4dc2d', 'JTDJTUD38CD514425', 'sold_for', NULL, '6900');
INSERT INTO public.oddlot_history VALUES (1, 13, '2026-06-01 00:00:00', 'ann', '06b34a0cb2a355aef3f4dc2d', 'JTDJTUD38CD514425', 'sold_on', NULL, '2026-05-20');
INSERT INTO public.oddlot_history VALUES (1, 14, '2026-06-01 00:00:00', 'ann', '06b34a0cb2a355aef3f4dc2d', 'JTDJTUD38CD514425', 'buyer', NULL, 'Ann');
INSERT INTO public.oddlot_history VALUES (1, 15, '2026-06-01 00:00:00', 'ann', '06b34a0cb2a355aef3f4dc2d', 'JTDJTUD38CD514425', 'buyer_phone', NULL, '555-0199');
INSERT INTO public.oddlot_history VALUES (1, 16, '2026-06-01 00:00:00', 'ann', '06b34a0cb2a355aef3f4dc2d', 'JTDJTUD38CD514425', 'co_buyer', NULL, 'Bob');
INSERT INTO public.oddlot_history VALUES (1, 17, '2026-06-01 00:00:00', 'ann', '06b34a0cb2a355aef3f4dc2d', 'JTDJTUD38CD514425', 'salesperson', NULL, 'Tom');
INSERT INTO public.oddlot_history VALUES (1, 18, '2026-06-01 00:00:00', 'ann', '06b34a0cb2a355aef3f4dc2d', 'JTDJTUD38CD514425', 'commission', NULL, '20');
INSERT INTO public.oddlot_history VALUES (1, 19, '2026-06-01 00:00:00', 'ann', '06b34a0cb2a355aef3f4dc2d', 'JTDJTUD38CD514425', 'commission_min', NULL, '100');
INSERT INTO public.oddlot_history VALUES (1, 20, '2026-06-01 00:00:00', 'ann', '06b34a0cb2a355aef3f4dc2d', 'JTDJTUD38CD514425', 'doc', NULL, '85');
INSERT INTO public.oddlot_history VALUES (1, 21, '2026-06-01 00:00:00', 'ann', '06b34a0cb2a355aef3f4dc2d', 'JTDJTUD38CD514425', 'prep', NULL, '40');
INSERT INTO public.oddlot_history VALUES (1, 22, '2026-06-01 00:00:00', 'ann', '06b34a0cb2a355aef3f4dc2d', 'JTDJTUD38CD514425', 'title', NULL, '20');
INSERT INTO public.oddlot_history VALUES (1, 23, '2026-06-01 00:00:00', 'ann', '06b34a0cb2a355aef3f4dc2d', 'JTDJTUD38CD514425', 'tax', NULL, '401.80');
INSERT INTO public.oddlot_history VALUES (1, 24, '2026-06-01 00:00:00', 'ann', '06b34a0cb2a355aef3f4dc2d', 'JTDJTUD38CD514425', 'tax_rate', NULL, '7');
INSERT INTO public.oddlot_history VALUES (1, 25, '2026-06-01 00:00:00', 'ann', '06b34a0cb2a355aef3f4dc2d', 'JTDJTUD38CD514425', 'trade_vin', NULL, '1G4AH59H45G118341');
INSERT INTO public.oddlot_history VALUES (1, 26, '2026-06-01 00:00:00', 'ann', '06b34a0cb2a355aef3f4dc2d', 'JTDJTUD38CD514425', 'allowance', NULL, '1200');
INSERT INTO public.oddlot_history VALUES (1, 27, '2026-06-01 00:00:00', 'ann', '06b34a0cb2a355aef3f4dc2d', 'JTDJTUD38CD514425', 'acv', NULL, '1000');
INSERT INTO public.oddlot_history VALUES (1, 28, '2026-06-01 00:00:00', 'ann', '06b34a0cb2a355aef3f4dc2d', 'JTDJTUD38CD514425', 'payoff', NULL, '300');
INSERT INTO public.oddlot_history VALUES (1, 29, '2026-06-01 00:00:00', 'ann', '06b34a0cb2a355aef3f4dc2d', 'JTDJTUD38CD514425', 'lienholder', NULL, 'Bank');
INSERT INTO public.oddlot_history VALUES (1, 30, '2026-06-01 00:00:00', 'ann', '06b34a0cb2a355aef3f4dc2d', 'JTDJTUD38CD514425', 'deposit', NULL, '250');
INSERT INTO public.oddlot_history VALUES (1, 31, '2026-06-01 00:00:00', 'ann', '06b34a0cb2a355aef3f4dc2d', 'JTDJTUD38CD514425', 'down', NULL, '1000');
INSERT INTO public.oddlot_history VALUES (1, 32, '2026-06-01 00:00:00', 'ann', '06b34a0cb2a355aef3f4dc2d', 'JTDJTUD38CD514425', 'lender', NULL, 'Ally');
INSERT INTO public.oddlot_history VALUES (1, 33, '2026-06-01 00:00:00', 'ann', '06b34a0cb2a355aef3f4dc2d', 'JTDJTUD38CD514425', 'apr', NULL, '9');
INSERT INTO public.oddlot_history VALUES (1, 34, '2026-06-01 00:00:00', 'ann', '06b34a0cb2a355aef3f4dc2d', 'JTDJTUD38CD514425', 'months', NULL, '36');
INSERT INTO public.oddlot_history VALUES (1, 35, '2026-06-01 00:00:00', 'ann', '06b34a0cb2a355aef3f4dc2d', 'JTDJTUD38CD514425', 'held_for', NULL, 'Ann');
INSERT INTO public.oddlot_history VALUES (1, 36, '2026-06-01 00:00:00', 'ann', '06b34a0cb2a355aef3f4dc2d', 'JTDJTUD38CD514425', 'expense', NULL, '420.50 for tyres on 2026-05-07, to Joe');
INSERT INTO public.oddlot_history VALUES (1, 37, '2026-06-01 00:00:00', 'ann', '06b34a0cb2a355aef3f4dc2d', 'JTDJTUD38CD514425', 'payment', NULL, '100 from Cy on 2026-05-08');
INSERT INTO public.oddlot_history VALUES (1, 38, '2026-06-01 00:00:00', 'ann', '06b34a0cb2a355aef3f4dc2d', 'JTDJTUD38CD514425', 'payment', NULL, '250 from Ann for Ann #2 on 2026-05-12');
INSERT INTO public.oddlot_history VALUES (1, 39, '2026-06-01 00:00:00', 'ann', '06b34a0cb2a355aef3f4dc2d', 'JTDJTUD38CD514425', 'payment', NULL, '2000 from Ally by wire on 2026-05-25');
INSERT INTO public.oddlot_history VALUES (1, 40, '2026-06-01 00:00:00', 'ann', '06b34a0cb2a355aef3f4dc2d', 'JTDJTUD38CD514425', 'cancellation', NULL, 'the sale for $7000 on 2026-05-09 to Cy, on 2026-05-11');
INSERT INTO public.oddlot_history VALUES (1, 41, '2026-06-01 00:00:00', 'ann', NULL, NULL, 'customer name of Ann', NULL, 'Ann');
INSERT INTO public.oddlot_history VALUES (1, 42, '2026-06-01 00:00:00', 'ann', NULL, NULL, 'customer phone of Ann', NULL, '555-0100');
INSERT INTO public.oddlot_history VALUES (1, 43, '2026-06-01 00:00:00', 'ann', NULL, NULL, 'customer email of Ann', NULL, 'ann@example.com');
INSERT INTO public.oddlot_history VALUES (1, 44, '2026-06-01 00:00:00', 'ann', NULL, NULL, 'customer name of Ann #2', NULL, 'Ann');
INSERT INTO public.oddlot_history VALUES (1, 45, '2026-06-01 00:00:00', 'ann', NULL, NULL, 'customer phone of Ann #2', NULL, '555-0199');
INSERT INTO public.oddlot_history VALUES (1, 46, '2026-06-01 00:00:00', 'ann', '06b34a0cb2a355aef3f4dc37', '1G4AH59H45G118341', 'added', NULL, 'year: 2005, make: Buick, vin: 1G4AH59H45G118341, cost: 1000, stock: 1003, location: North, acquired: 2026-05-20, seller: Ann, traded_for: JTDJTUD38CD514425');
INSERT INTO public.oddlot_history VALUES (1, 47, '2026-06-01 00:00:00', 'ann', NULL, NULL, 'customer name of Cy', NULL, 'Cy');
INSERT INTO public.oddlot_history VALUES (1, 48, '2026-06-01 00:00:00', 'ann', NULL, NULL, 'customer renamed_to of Cy', NULL, 'Cy Park');
INSERT INTO public.oddlot_history VALUES (1, 49, '2026-06-01 00:00:00', 'ann', NULL, NULL, 'customer name of Cy Park', NULL, 'Cy Park');
INSERT INTO public.oddlot_history VALUES (1, 50, '2026-06-01 00:00:00', 'ann', NULL, NULL, 'closed month', NULL, '2026-05');
INSERT INTO public.oddlot_items VALUES ('gold coin', 'gold coin', 40, 1, 1, NULL, 1);
INSERT INTO public.oddlot_items VALUES ('	ann	épée', 'épée', 2, 2, 1, 'Ann', 2);
INSERT INTO public.oddlot_items VALUES ('	ann	gold coin', 'gold coin', 2, 3, 1, 'Ann', 3);
INSERT INTO public.oddlot_saves VALUES ('994aeb328ac31389', 1, '2026-12-30 06:12:30.783418+00', 'oddlot');
INSERT INTO public.oddlot_store VALUES (3, 1, '1004');
ALTER TABLE ONLY public.oddlot_cars
    ADD CONSTRAINT oddlot_cars_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.oddlot_closings
    ADD CONSTRAINT oddlot_closings_pkey PRIMARY KEY (number);
ALTER TABLE ONLY public.oddlot_customers
    ADD CONSTRAINT oddlot_customers_pkey PRIMARY KEY (number);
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
CREATE UNIQUE INDEX oddlot_closings_md5_idx ON public.oddlot_closings USING btree (md5(key));
CREATE UNIQUE INDEX oddlot_customers_md5_idx ON public.oddlot_customers USING btree (md5(key));
CREATE INDEX oddlot_customers_revision_idx ON public.oddlot_customers USING btree (revision);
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
