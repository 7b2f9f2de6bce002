SELECT id, round, warmups, disturbed
FROM measurements
WHERE cell = ?
ORDER BY round
