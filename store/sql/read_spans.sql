SELECT *
FROM spans
WHERE measurement = ?
