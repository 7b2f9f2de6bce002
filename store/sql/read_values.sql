SELECT metric, value
FROM sample_values
WHERE measurement = ?1 AND repetition > ?2
ORDER BY metric
