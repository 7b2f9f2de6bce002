SELECT id, round, warmups, disturbed, conditions
FROM measurements
WHERE cell = ?
ORDER BY round
