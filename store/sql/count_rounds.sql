SELECT coalesce(max(round), 0), count(*)
FROM comparisons
JOIN cells ON cells.comparison = comparisons.id
JOIN measurements ON measurements.cell = cells.id
WHERE comparisons.experiment = ?
