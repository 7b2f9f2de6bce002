SELECT id, position, name, question, variable, note, tolerance, method
FROM experiments
WHERE scenario = ?
ORDER BY position
