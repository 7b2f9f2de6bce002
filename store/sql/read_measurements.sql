SELECT id, round, warmups, disturbed, conditions, position
FROM measurements
WHERE cell = ?
ORDER BY round
