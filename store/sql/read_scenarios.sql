SELECT id, position, name, description, path, text, overrides, seed
FROM scenarios
WHERE run = ?
ORDER BY position
