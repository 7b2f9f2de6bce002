SELECT metric, value, repetition, started
FROM sample_values
WHERE measurement = ?
ORDER BY metric, repetition
