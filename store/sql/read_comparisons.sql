SELECT id, position, context, note
FROM comparisons
WHERE experiment = ?
ORDER BY position
