CREATE TABLE oddlot_cars (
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
    revision bigint NOT NULL
);
CREATE TABLE oddlot_game (
    size integer NOT NULL,
    dandelions text NOT NULL,
    wind text NOT NULL,
    moves text[] NOT NULL,
    revision bigint NOT NULL
);
CREATE TABLE oddlot_items (
    key text NOT NULL,
    name text NOT NULL,
    count bigint NOT NULL,
    "position" bigint NOT NULL,
    revision bigint NOT NULL,
    CONSTRAINT oddlot_items_count_check CHECK ((count > 0))
);
CREATE TABLE oddlot_removed (
    kind text NOT NULL,
    key text NOT NULL,
    revision bigint NOT NULL
);
CREATE TABLE oddlot_saves (
    receipt text NOT NULL,
    revision bigint NOT NULL,
    saved_at timestamp with time zone DEFAULT now() NOT NULL,
    saved_by text DEFAULT CURRENT_USER NOT NULL
);
CREATE TABLE oddlot_store (
    version bigint NOT NULL,
    revision bigint NOT NULL
);
INSERT INTO oddlot_cars VALUES ('131bb580af1d2c00', 2015, 'Škoda', 'Octavia', 'Dark Green', '007', 7450.50, '82000 km', 5900.00, 'N1', 'North', '2026-02-03', NULL, NULL, '{"Notes":"two\nlines"}', 1376893675390184495, -2937142138021532043, 4);
INSERT INTO oddlot_cars VALUES ('aa01b37e72e45700', NULL, 'Fiat', 'Uno', NULL, NULL, NULL, NULL, NULL, 'ODD-DD31EC6B6E2A', NULL, NULL, NULL, NULL, NULL, NULL, -6196474256610273504, 4);
INSERT INTO oddlot_cars VALUES ('d10c11a6b57c9c00', 1998, 'Ford', 'Ka', 'Red', '8YY', 900.00, '61000 mi', 500.00, NULL, NULL, '2026-01-05', 850.25, '2026-02-04', NULL, -3383309812354999109, NULL, 6);
INSERT INTO oddlot_cars VALUES ('d10c11a6b57c9c01', 1998, 'Ford', 'Ka', 'Red', '8YY', 700.00, NULL, NULL, NULL, NULL, '2026-05-01', NULL, NULL, NULL, -3383309812354999109, NULL, 7);
INSERT INTO oddlot_game VALUES (6, 'human', 'greedy', '{c3,n}', 8);
INSERT INTO oddlot_items VALUES ('gold coin', 'gold coin', 42, 0, 1);
INSERT INTO oddlot_items VALUES ('épée	"x"', 'épée	"x"', 1, 1, 2);
INSERT INTO oddlot_removed VALUES ('item', 'gone', 9);
INSERT INTO oddlot_saves VALUES ('4c43a75623d6e41f', 1, '2026-12-25 10:29:06.435665+00', 'oddlot');
INSERT INTO oddlot_saves VALUES ('bdcf141e9aff362f', 2, '2026-12-25 10:29:06.437955+00', 'oddlot');
INSERT INTO oddlot_saves VALUES ('b4b4deb6cdef5dd1', 3, '2026-12-25 10:29:06.439003+00', 'oddlot');
INSERT INTO oddlot_saves VALUES ('13882e8b6c632d12', 4, '2026-12-25 10:29:06.442191+00', 'oddlot');
INSERT INTO oddlot_saves VALUES ('67f03318353a8669', 5, '2026-12-25 10:29:06.443895+00', 'oddlot');
INSERT INTO oddlot_saves VALUES ('149e43875012195a', 6, '2026-12-25 10:29:06.444858+00', 'oddlot');
INSERT INTO oddlot_saves VALUES ('af3351d746d53e29', 7, '2026-12-25 10:29:06.446283+00', 'oddlot');
INSERT INTO oddlot_saves VALUES ('c81a3b74a3dd8ef8', 8, '2026-12-25 10:29:06.44749+00', 'oddlot');
INSERT INTO oddlot_saves VALUES ('c38d1fd271a4993c', 9, '2026-12-25 10:29:06.448877+00', 'oddlot');
INSERT INTO oddlot_store VALUES (1, 9);
ALTER TABLE ONLY oddlot_cars
    ADD CONSTRAINT oddlot_cars_pkey PRIMARY KEY (id);
ALTER TABLE ONLY oddlot_saves
    ADD CONSTRAINT oddlot_saves_pkey PRIMARY KEY (receipt);
CREATE INDEX oddlot_cars_revision_idx ON oddlot_cars USING btree (revision);
CREATE INDEX oddlot_cars_stock_tag_idx ON oddlot_cars USING btree (stock_tag);
CREATE INDEX oddlot_cars_vin_tag_idx ON oddlot_cars USING btree (vin_tag);
CREATE UNIQUE INDEX oddlot_items_md5_idx ON oddlot_items USING btree (md5(key));
CREATE INDEX oddlot_items_revision_idx ON oddlot_items USING btree (revision);
CREATE INDEX oddlot_removed_revision_idx ON oddlot_removed USING btree (revision);
