SELECT 'it fails SQLite''s integrity check'
FROM pragma_quick_check(1)
WHERE quick_check <> 'ok'
