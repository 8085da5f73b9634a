-- Whoever could use the cars can use the tables that a step has just added.
DO $$
DECLARE
    statement text;
BEGIN
    FOR statement IN
        SELECT format('GRANT %s ON %s TO %s', rights.privilege_type, added.oid::regclass,
                      CASE rights.grantee WHEN 0 THEN 'PUBLIC' ELSE rights.grantee::regrole::text END)
        FROM pg_class cars, aclexplode(coalesce(cars.relacl, acldefault('r', cars.relowner))) rights,
             pg_class added
        WHERE cars.oid = 'oddlot_cars'::regclass AND added.relnamespace = cars.relnamespace
          AND added.relname IN ('oddlot_$ADDED')
    LOOP
        EXECUTE statement;
    END LOOP;
END $$;
