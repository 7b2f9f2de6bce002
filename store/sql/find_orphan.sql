-- Measurements and values are left out, because checking them would read every run's samples.
SELECT 'a row of ' || "table" || ' belongs to none of ' || parent
FROM (
    SELECT * FROM pragma_foreign_key_check('scenarios')
    UNION ALL SELECT * FROM pragma_foreign_key_check('experiments')
    UNION ALL SELECT * FROM pragma_foreign_key_check('comparisons')
    UNION ALL SELECT * FROM pragma_foreign_key_check('cells')
    UNION ALL SELECT * FROM pragma_foreign_key_check('metrics')
)
LIMIT 1
