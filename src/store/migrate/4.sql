-- Parties and payments have ids. The writer that runs this step rewrites the rows to match.
ALTER TABLE oddlot_cars
    ADD imported text, ADD holder text, ADD lender_id text, ADD lienholder_id text,
    ADD adjustments json, ADD corrections json;
UPDATE oddlot_cars SET paid_by = NULL, hold_deposit = NULL WHERE paid_by IS NOT NULL OR hold_deposit IS NOT NULL;

-- The tags are hashes of the name and the phone, by which a customer is fetched alone.
ALTER TABLE oddlot_customers
    ADD id text, ADD namesake bigint, ADD joined_to text, ADD name_tag bigint, ADD phone_tag bigint;
UPDATE oddlot_customers SET account = NULL, renamed_to = NULL;
CREATE INDEX ON oddlot_customers (id);
CREATE INDEX ON oddlot_customers (name_tag);
CREATE INDEX ON oddlot_customers (phone_tag);

ALTER TABLE oddlot_closings ADD since text, ADD figures json, ADD to_date json;

ALTER TABLE oddlot_dealers ADD currency text, ADD unit text;
