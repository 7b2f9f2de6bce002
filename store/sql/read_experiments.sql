SELECT id, position, name, question, variable, note, tolerance, method, claims
FROM experiments
WHERE scenario = ?
ORDER BY position
