-- Newer versions of SQLite take an argument, even a number, for the name of a table.
SELECT 'it fails SQLite''s integrity check'
FROM pragma_quick_check
WHERE quick_check <> 'ok'
