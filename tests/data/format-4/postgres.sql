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
    cancellations json,
    imported text,
    holder text,
    lender_id text,
    lienholder_id text,
    adjustments json,
    corrections json
);
CREATE TABLE public.oddlot_closings (
    key text NOT NULL,
    month text NOT NULL,
    revision bigint NOT NULL,
    number bigint NOT NULL,
    since text,
    figures json,
    to_date json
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
    number bigint NOT NULL,
    id text,
    namesake bigint,
    joined_to text,
    name_tag bigint,
    phone_tag bigint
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
    kinds json,
    currency text,
    unit text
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
INSERT INTO public.oddlot_cars VALUES ('06b3948124ac63dceeff5ad3', 2012, 'Toyota', 'Yaris', NULL, 'JTDJTUD38CD514425', 7400.00, NULL, 5100.00, '1001', 'North', '2026-04-02', 6800.00, '2026-04-15', '{"Trim":"LE"}', 1729705142957239700, -4229109701447419088, 1, 'Ann Lee', NULL, '555-0100', 'Tom', '{"doc":85,"title":20}', 336.00, '7', NULL, NULL, '3FA6P0H78GR177774', '06b3948124ac63dceeff5adb', 2000.00, 600.00, 500.00, 500.00, 'City Auction', NULL, '1001', 'Ann Lee', NULL, NULL, NULL, '[{"id":"06b3948124ac63dceeff5ad6","on":"2026-04-06","amount":"400.50","what":"tyres","vendor":"Joe"}]', '06b3948124ac63dceeff5ada', NULL, 1001, '06b3948124ac63dceeff5ad7', 'Bob Lee', '06b3948124ac63dceeff5ad9', '25', NULL, '{"title":"government"}', NULL, 1700.00, 'Bank', NULL, 'Ally', '9', 36, '{"doc_fee":"85","name":"Ace Autos","car_year":"2012","car_make":"Toyota","car_model":"Yaris","car_vin":"JTDJTUD38CD514425","car_price":"7400","car_location":"North","trade_year":"2016","trade_make":"Ford","trade_model":"Fusion","trade_vin":"3FA6P0H78GR177774","trade_location":"North"}', '06b3948124ac63dceeff5ad7', NULL, '[{"id":"06b3948124ac63dceeff5ad8","on":"2026-04-10","amount":500,"method":"card","party":"06b3948124ac63dceeff5ad7","role":"holder","name":"Ann Lee","bounces":null},{"id":"06b3948124ac63dceeff5ada","on":"2026-04-15","amount":500,"method":"check","party":"06b3948124ac63dceeff5ada","bounces":null},{"id":"06b3948124ac63dceeff5adf","on":"2026-05-02","amount":-500,"method":"bounced check","party":"06b3948124ac63dceeff5ada","bounces":"06b3948124ac63dceeff5ada"}]', NULL, NULL, NULL, '06b3948124ac63dceeff5ad7', NULL, NULL, '[{"id":"06b3948124ac63dceeff5ae0","on":"2026-05-02","amount":35,"reason":"returned check","party":"06b3948124ac63dceeff5ada"}]', '[{"id":"06b3948124ac63dceeff5ae1","on":"2026-05-03","sale":{"sold_for":6900,"sold_on":"2026-04-15","sale_id":"06b3948124ac63dceeff5ada","imported":null,"buyer":"Ann Lee","customer":"06b3948124ac63dceeff5ad7","holder":"06b3948124ac63dceeff5ad7","buyer_phone":"555-0100","co_buyer":"Bob Lee","co_customer":"06b3948124ac63dceeff5ad9","salesperson":"Tom","commission":"25","commission_min":null,"fees":{"doc":85,"title":20},"fee_kinds":{"title":"government"},"tax":343,"tax_rate":"7","trade_credit":null,"tax_fees":null,"trade_vin":"3FA6P0H78GR177774","trade_id":"06b3948124ac63dceeff5adb","allowance":2000,"acv":1700,"payoff":600,"lienholder":"Bank","deposit":500,"down":500,"lender":"Ally","apr":"9","months":36}}]');
INSERT INTO public.oddlot_cars VALUES ('06b3948124ac63dceeff5ad4', 2003, 'Honda', 'Accord', NULL, '1HGCM82633A004352', 4900.00, '148200 mi', 3000.00, '1002', 'North', '2026-04-03', NULL, NULL, NULL, 7631972160361694373, -4221459172354959355, 1, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '1002', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1002, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '[{"id":"06b3948124ac63dceeff5add","on":"2026-04-28","amount":1000,"method":"check","party":"06b3948124ac63dceeff5add","bounces":null}]', NULL, '[{"id":"06b3948124ac63dceeff5ae6","on":"2026-05-06","trade_stays":"yes","buyer_owes_payoff":null,"sale":{"sold_for":4500,"sold_on":"2026-04-28","sale_id":"06b3948124ac63dceeff5add","imported":null,"buyer":"Ann Lee","customer":"06b3948124ac63dceeff5adc","holder":null,"buyer_phone":"555-0199","co_customer":null,"commission":"25","commission_min":null,"fees":{"doc":85,"title":20},"fee_kinds":{"title":"government"},"tax":252,"tax_rate":"7","trade_credit":null,"tax_fees":null,"trade_vin":"1G4AH59H45G118341","trade_id":"06b3948124ac63dceeff5ade","allowance":900,"acv":null,"payoff":null,"deposit":null,"down":1000,"apr":null,"months":null,"bill":{"doc_fee":"85","name":"Ace Autos","car_year":"2003","car_make":"Honda","car_model":"Accord","car_vin":"1HGCM82633A004352","car_price":"4900","car_mileage":"148200 mi","car_location":"North","trade_year":"2005","trade_make":"Buick","trade_vin":"1G4AH59H45G118341","trade_location":"North"}},"trade_in":null}]', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.oddlot_cars VALUES ('06b3948124ac63dceeff5ad5', 2018, 'Hyundai', 'Elantra', NULL, '5NPD84LF1JH244441', 8900.00, NULL, 6040.00, '1003', 'South', '2026-04-03', NULL, NULL, NULL, 2643276770254303511, -7224277682574960565, 1, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '1003', 'Cy', NULL, '2026-06-30', NULL, NULL, NULL, NULL, 1003, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '06b3948124ac63dceeff5ae8', NULL, '[{"id":"06b3948124ac63dceeff5ae9","on":"2026-05-07","amount":100,"party":"06b3948124ac63dceeff5ae8","role":"holder","name":"Cy","bounces":null}]', '[{"id":"06b3948124ac63dceeff5ae3","on":"2026-05-04","from":"North"}]', NULL, NULL, NULL, NULL, NULL, NULL, '[{"id":"06b3948124ac63dceeff5ae2","on":"2026-05-03","cost":40,"sale":null}]');
INSERT INTO public.oddlot_cars VALUES ('06b3948124ac63dceeff5adb', 2016, 'Ford', 'Fusion', NULL, '3FA6P0H78GR177774', NULL, NULL, 1700.00, '1004', 'North', '2026-04-15', NULL, NULL, NULL, 1122203442161757155, -8995128083622185663, 1, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'Ann Lee', 'JTDJTUD38CD514425', '1004', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1004, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.oddlot_cars VALUES ('06b3948124ac63dceeff5ade', 2005, 'Buick', NULL, NULL, '1G4AH59H45G118341', NULL, NULL, 900.00, '1005', 'North', '2026-04-28', 1100.00, '2026-05-05', NULL, -2028089212976297624, -8816639004389575009, 1, 'Auktion', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'Ann Lee', '1HGCM82633A004352', '1005', NULL, NULL, NULL, NULL, NULL, '06b3948124ac63dceeff5ae5', NULL, 1005, '06b3948124ac63dceeff5ae4', NULL, NULL, '25', NULL, NULL, 'wholesale', NULL, NULL, NULL, NULL, NULL, NULL, '{"doc_fee":"85","name":"Ace Autos","car_year":"2005","car_make":"Buick","car_vin":"1G4AH59H45G118341","car_location":"North"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.oddlot_closings VALUES ('2026-04', '2026-04', 1, 1, NULL, '{"opening":0,"purchases":16700,"expenses":"400.50","transfers":0,"cost_of_sales":"8500.50","closing":8600,"revenue":11100,"fees":210,"government_fees":40,"tax":595,"adjustments":0}', '{"opening":0,"purchases":16700,"expenses":"400.50","transfers":0,"cost_of_sales":"8500.50","closing":8600,"revenue":11100,"fees":210,"government_fees":40,"tax":595,"adjustments":0}');
INSERT INTO public.oddlot_customers VALUES ('06b3948124ac63dceeff5ad7', 'Ann Lee', NULL, '555-0100', NULL, NULL, NULL, 1, 1, '06b3948124ac63dceeff5ad7', NULL, NULL, -7047368196181828154, -3230711618568200976);
INSERT INTO public.oddlot_customers VALUES ('06b3948124ac63dceeff5ad9', 'Bob Lee', NULL, NULL, NULL, NULL, NULL, 1, 2, '06b3948124ac63dceeff5ad9', NULL, NULL, -2143597509194453711, NULL);
INSERT INTO public.oddlot_customers VALUES ('06b3948124ac63dceeff5adc', 'Ann Lee', NULL, '555-0199', NULL, NULL, NULL, 1, 3, '06b3948124ac63dceeff5adc', 2, NULL, -7047368196181828154, 92685284619863006);
INSERT INTO public.oddlot_customers VALUES ('06b3948124ac63dceeff5ae4', 'Auktion', NULL, NULL, NULL, NULL, NULL, 1, 4, '06b3948124ac63dceeff5ae4', NULL, '06b3948124ac63dceeff5ae7', 5848592745944977540, NULL);
INSERT INTO public.oddlot_customers VALUES ('06b3948124ac63dceeff5ae7', 'Auction', NULL, NULL, NULL, 'bids@auction.example', NULL, 1, 5, '06b3948124ac63dceeff5ae7', NULL, NULL, -5742632014860918828, NULL);
INSERT INTO public.oddlot_customers VALUES ('06b3948124ac63dceeff5ae8', 'Cy', NULL, NULL, NULL, NULL, NULL, 1, 6, '06b3948124ac63dceeff5ae8', NULL, NULL, 9051144478520179746, NULL);
INSERT INTO public.oddlot_data VALUES ('hp', 'hp', '12', 1, 1);
INSERT INTO public.oddlot_data VALUES ('party', 'party', '[{"name":"Ann","gold":1.50,"since":"2026-01-05"},null]', 1, 2);
INSERT INTO public.oddlot_dealers VALUES ('', NULL, 'Ace Autos', NULL, NULL, '6.25', 85.00, NULL, NULL, 1, 1, NULL, '25', NULL, '{"title":20}', NULL, 'USD', 'mi');
INSERT INTO public.oddlot_dealers VALUES ('north', 'North', NULL, NULL, NULL, '7', NULL, NULL, NULL, 1, 2, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.oddlot_game VALUES (5, 'human', 'human', '{c3,n}', 1, '', NULL, NULL, 1, NULL, NULL);
INSERT INTO public.oddlot_history VALUES (1, 1, '2026-06-01 00:00:00', 'ann', NULL, NULL, 'dealer name', NULL, 'Ace Autos');
INSERT INTO public.oddlot_history VALUES (1, 2, '2026-06-01 00:00:00', 'ann', NULL, NULL, 'dealer tax_rate', NULL, '6.25');
INSERT INTO public.oddlot_history VALUES (1, 3, '2026-06-01 00:00:00', 'ann', NULL, NULL, 'dealer doc_fee', NULL, '85');
INSERT INTO public.oddlot_history VALUES (1, 4, '2026-06-01 00:00:00', 'ann', NULL, NULL, 'dealer currency', NULL, 'USD');
INSERT INTO public.oddlot_history VALUES (1, 5, '2026-06-01 00:00:00', 'ann', NULL, NULL, 'dealer unit', NULL, 'mi');
INSERT INTO public.oddlot_history VALUES (1, 6, '2026-06-01 00:00:00', 'ann', NULL, NULL, 'dealer commission', NULL, '25');
INSERT INTO public.oddlot_history VALUES (1, 7, '2026-06-01 00:00:00', 'ann', NULL, NULL, 'dealer title', NULL, '20');
INSERT INTO public.oddlot_history VALUES (1, 8, '2026-06-01 00:00:00', 'ann', NULL, NULL, 'dealer tax_rate at North', NULL, '7');
INSERT INTO public.oddlot_history VALUES (1, 9, '2026-06-01 00:00:00', 'ann', '06b3948124ac63dceeff5ad3', 'JTDJTUD38CD514425', 'added', NULL, 'year: 2012, make: Toyota, model: Yaris, vin: JTDJTUD38CD514425, price: 7400, cost: 5100, stock: 1001, location: North, acquired: 2026-04-02, seller: City Auction, Trim: LE');
INSERT INTO public.oddlot_history VALUES (1, 10, '2026-06-01 00:00:00', 'ann', '06b3948124ac63dceeff5ad3', 'JTDJTUD38CD514425', 'sold_for', NULL, '6800');
INSERT INTO public.oddlot_history VALUES (1, 11, '2026-06-01 00:00:00', 'ann', '06b3948124ac63dceeff5ad3', 'JTDJTUD38CD514425', 'sold_on', NULL, '2026-04-15');
INSERT INTO public.oddlot_history VALUES (1, 12, '2026-06-01 00:00:00', 'ann', '06b3948124ac63dceeff5ad3', 'JTDJTUD38CD514425', 'buyer', NULL, 'Ann Lee');
INSERT INTO public.oddlot_history VALUES (1, 13, '2026-06-01 00:00:00', 'ann', '06b3948124ac63dceeff5ad3', 'JTDJTUD38CD514425', 'buyer_phone', NULL, '555-0100');
INSERT INTO public.oddlot_history VALUES (1, 14, '2026-06-01 00:00:00', 'ann', '06b3948124ac63dceeff5ad3', 'JTDJTUD38CD514425', 'co_buyer', NULL, 'Bob Lee');
INSERT INTO public.oddlot_history VALUES (1, 15, '2026-06-01 00:00:00', 'ann', '06b3948124ac63dceeff5ad3', 'JTDJTUD38CD514425', 'salesperson', NULL, 'Tom');
INSERT INTO public.oddlot_history VALUES (1, 16, '2026-06-01 00:00:00', 'ann', '06b3948124ac63dceeff5ad3', 'JTDJTUD38CD514425', 'commission', NULL, '25');
INSERT INTO public.oddlot_history VALUES (1, 17, '2026-06-01 00:00:00', 'ann', '06b3948124ac63dceeff5ad3', 'JTDJTUD38CD514425', 'doc', NULL, '85');
INSERT INTO public.oddlot_history VALUES (1, 18, '2026-06-01 00:00:00', 'ann', '06b3948124ac63dceeff5ad3', 'JTDJTUD38CD514425', 'title', NULL, '20');
INSERT INTO public.oddlot_history VALUES (1, 19, '2026-06-01 00:00:00', 'ann', '06b3948124ac63dceeff5ad3', 'JTDJTUD38CD514425', 'tax', NULL, '336');
INSERT INTO public.oddlot_history VALUES (1, 20, '2026-06-01 00:00:00', 'ann', '06b3948124ac63dceeff5ad3', 'JTDJTUD38CD514425', 'tax_rate', NULL, '7');
INSERT INTO public.oddlot_history VALUES (1, 21, '2026-06-01 00:00:00', 'ann', '06b3948124ac63dceeff5ad3', 'JTDJTUD38CD514425', 'trade_vin', NULL, '3FA6P0H78GR177774');
INSERT INTO public.oddlot_history VALUES (1, 22, '2026-06-01 00:00:00', 'ann', '06b3948124ac63dceeff5ad3', 'JTDJTUD38CD514425', 'allowance', NULL, '2000');
INSERT INTO public.oddlot_history VALUES (1, 23, '2026-06-01 00:00:00', 'ann', '06b3948124ac63dceeff5ad3', 'JTDJTUD38CD514425', 'acv', NULL, '1700');
INSERT INTO public.oddlot_history VALUES (1, 24, '2026-06-01 00:00:00', 'ann', '06b3948124ac63dceeff5ad3', 'JTDJTUD38CD514425', 'payoff', NULL, '600');
INSERT INTO public.oddlot_history VALUES (1, 25, '2026-06-01 00:00:00', 'ann', '06b3948124ac63dceeff5ad3', 'JTDJTUD38CD514425', 'lienholder', NULL, 'Bank');
INSERT INTO public.oddlot_history VALUES (1, 26, '2026-06-01 00:00:00', 'ann', '06b3948124ac63dceeff5ad3', 'JTDJTUD38CD514425', 'deposit', NULL, '500');
INSERT INTO public.oddlot_history VALUES (1, 27, '2026-06-01 00:00:00', 'ann', '06b3948124ac63dceeff5ad3', 'JTDJTUD38CD514425', 'down', NULL, '500');
INSERT INTO public.oddlot_history VALUES (1, 28, '2026-06-01 00:00:00', 'ann', '06b3948124ac63dceeff5ad3', 'JTDJTUD38CD514425', 'lender', NULL, 'Ally');
INSERT INTO public.oddlot_history VALUES (1, 29, '2026-06-01 00:00:00', 'ann', '06b3948124ac63dceeff5ad3', 'JTDJTUD38CD514425', 'apr', NULL, '9');
INSERT INTO public.oddlot_history VALUES (1, 30, '2026-06-01 00:00:00', 'ann', '06b3948124ac63dceeff5ad3', 'JTDJTUD38CD514425', 'months', NULL, '36');
INSERT INTO public.oddlot_history VALUES (1, 31, '2026-06-01 00:00:00', 'ann', '06b3948124ac63dceeff5ad3', 'JTDJTUD38CD514425', 'held_for', NULL, 'Ann Lee');
INSERT INTO public.oddlot_history VALUES (1, 32, '2026-06-01 00:00:00', 'ann', '06b3948124ac63dceeff5ad3', 'JTDJTUD38CD514425', 'expense', NULL, '400.50 for tyres on 2026-04-06, to Joe');
INSERT INTO public.oddlot_history VALUES (1, 33, '2026-06-01 00:00:00', 'ann', '06b3948124ac63dceeff5ad3', 'JTDJTUD38CD514425', 'payment', NULL, '500 from Ann Lee by card on 2026-04-10');
INSERT INTO public.oddlot_history VALUES (1, 34, '2026-06-01 00:00:00', 'ann', '06b3948124ac63dceeff5ad3', 'JTDJTUD38CD514425', 'payment', NULL, '500 from Ann Lee by check on 2026-04-15');
INSERT INTO public.oddlot_history VALUES (1, 35, '2026-06-01 00:00:00', 'ann', '06b3948124ac63dceeff5ad3', 'JTDJTUD38CD514425', 'payment', NULL, '-500 from Ann Lee by bounced check on 2026-05-02');
INSERT INTO public.oddlot_history VALUES (1, 36, '2026-06-01 00:00:00', 'ann', '06b3948124ac63dceeff5ad3', 'JTDJTUD38CD514425', 'adjustment', NULL, '35 for Ann Lee on 2026-05-02: returned check');
INSERT INTO public.oddlot_history VALUES (1, 37, '2026-06-01 00:00:00', 'ann', '06b3948124ac63dceeff5ad3', 'JTDJTUD38CD514425', 'correction', NULL, 'the sale for 6900 on 2026-04-15 to Ann Lee, posted on 2026-05-03');
INSERT INTO public.oddlot_history VALUES (1, 38, '2026-06-01 00:00:00', 'ann', '06b3948124ac63dceeff5ad4', '1HGCM82633A004352', 'added', NULL, 'year: 2003, make: Honda, model: Accord, vin: 1HGCM82633A004352, price: 4900, mileage: 148200 mi, cost: 3000, stock: 1002, location: North, acquired: 2026-04-03');
INSERT INTO public.oddlot_history VALUES (1, 39, '2026-06-01 00:00:00', 'ann', '06b3948124ac63dceeff5ad4', '1HGCM82633A004352', 'payment', NULL, '1000 from Ann Lee by check on 2026-04-28');
INSERT INTO public.oddlot_history VALUES (1, 40, '2026-06-01 00:00:00', 'ann', '06b3948124ac63dceeff5ad4', '1HGCM82633A004352', 'cancellation', NULL, 'the sale for 4500 on 2026-04-28 to Ann Lee, on 2026-05-06');
INSERT INTO public.oddlot_history VALUES (1, 41, '2026-06-01 00:00:00', 'ann', '06b3948124ac63dceeff5ad5', '5NPD84LF1JH244441', 'added', NULL, 'year: 2018, make: Hyundai, model: Elantra, vin: 5NPD84LF1JH244441, price: 8900, cost: 6040, stock: 1003, location: South, acquired: 2026-04-03');
INSERT INTO public.oddlot_history VALUES (1, 42, '2026-06-01 00:00:00', 'ann', '06b3948124ac63dceeff5ad5', '5NPD84LF1JH244441', 'held_for', NULL, 'Cy');
INSERT INTO public.oddlot_history VALUES (1, 43, '2026-06-01 00:00:00', 'ann', '06b3948124ac63dceeff5ad5', '5NPD84LF1JH244441', 'held_until', NULL, '2026-06-30');
INSERT INTO public.oddlot_history VALUES (1, 44, '2026-06-01 00:00:00', 'ann', '06b3948124ac63dceeff5ad5', '5NPD84LF1JH244441', 'payment', NULL, '100 from Cy on 2026-05-07');
INSERT INTO public.oddlot_history VALUES (1, 45, '2026-06-01 00:00:00', 'ann', '06b3948124ac63dceeff5ad5', '5NPD84LF1JH244441', 'correction', NULL, '40 to the cost, posted on 2026-05-03');
INSERT INTO public.oddlot_history VALUES (1, 46, '2026-06-01 00:00:00', 'ann', NULL, NULL, 'customer name of Ann Lee', NULL, 'Ann Lee');
INSERT INTO public.oddlot_history VALUES (1, 47, '2026-06-01 00:00:00', 'ann', NULL, NULL, 'customer phone of Ann Lee', NULL, '555-0100');
INSERT INTO public.oddlot_history VALUES (1, 48, '2026-06-01 00:00:00', 'ann', '06b3948124ac63dceeff5adb', '3FA6P0H78GR177774', 'added', NULL, 'year: 2016, make: Ford, model: Fusion, vin: 3FA6P0H78GR177774, cost: 1700, stock: 1004, location: North, acquired: 2026-04-15, seller: Ann Lee, traded_for: JTDJTUD38CD514425');
INSERT INTO public.oddlot_history VALUES (1, 49, '2026-06-01 00:00:00', 'ann', NULL, NULL, 'customer name of Ann Lee #2', NULL, 'Ann Lee');
INSERT INTO public.oddlot_history VALUES (1, 50, '2026-06-01 00:00:00', 'ann', NULL, NULL, 'customer phone of Ann Lee #2', NULL, '555-0199');
INSERT INTO public.oddlot_history VALUES (1, 51, '2026-06-01 00:00:00', 'ann', '06b3948124ac63dceeff5ade', '1G4AH59H45G118341', 'added', NULL, 'year: 2005, make: Buick, vin: 1G4AH59H45G118341, cost: 900, stock: 1005, location: North, acquired: 2026-04-28, seller: Ann Lee, traded_for: 1HGCM82633A004352');
INSERT INTO public.oddlot_history VALUES (1, 52, '2026-06-01 00:00:00', 'ann', '06b3948124ac63dceeff5ade', '1G4AH59H45G118341', 'sold_for', NULL, '1100');
INSERT INTO public.oddlot_history VALUES (1, 53, '2026-06-01 00:00:00', 'ann', '06b3948124ac63dceeff5ade', '1G4AH59H45G118341', 'sold_on', NULL, '2026-05-05');
INSERT INTO public.oddlot_history VALUES (1, 54, '2026-06-01 00:00:00', 'ann', '06b3948124ac63dceeff5ade', '1G4AH59H45G118341', 'buyer', NULL, 'Auktion');
INSERT INTO public.oddlot_history VALUES (1, 55, '2026-06-01 00:00:00', 'ann', '06b3948124ac63dceeff5ade', '1G4AH59H45G118341', 'commission', NULL, '25');
INSERT INTO public.oddlot_history VALUES (1, 56, '2026-06-01 00:00:00', 'ann', '06b3948124ac63dceeff5ade', '1G4AH59H45G118341', 'exempt', NULL, 'wholesale');
INSERT INTO public.oddlot_history VALUES (1, 57, '2026-06-01 00:00:00', 'ann', NULL, NULL, 'closed month', NULL, '2026-04');
INSERT INTO public.oddlot_history VALUES (1, 58, '2026-06-01 00:00:00', 'ann', NULL, NULL, 'customer name of Auction', NULL, 'Auction');
INSERT INTO public.oddlot_history VALUES (1, 59, '2026-06-01 00:00:00', 'ann', NULL, NULL, 'customer email of Auction', NULL, 'bids@auction.example');
INSERT INTO public.oddlot_items VALUES ('gold coin', 'gold coin', 42, 1, 1, NULL, 1);
INSERT INTO public.oddlot_items VALUES ('	ann	épée', 'épée', 2, 2, 1, 'Ann', 2);
INSERT INTO public.oddlot_saves VALUES ('05432cf4e2cd8ee1', 1, '2027-01-02 18:55:14.448961+00', 'oddlot');
INSERT INTO public.oddlot_store VALUES (4, 1, '1005');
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
CREATE INDEX oddlot_customers_id_idx ON public.oddlot_customers USING btree (id);
CREATE UNIQUE INDEX oddlot_customers_md5_idx ON public.oddlot_customers USING btree (md5(key));
CREATE INDEX oddlot_customers_name_tag_idx ON public.oddlot_customers USING btree (name_tag);
CREATE INDEX oddlot_customers_phone_tag_idx ON public.oddlot_customers USING btree (phone_tag);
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
