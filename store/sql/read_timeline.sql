-- The spans of the cell's typical round: the one whose timeline has the median length.
WITH lengths AS (
    SELECT measurement, row_number() OVER (ORDER BY max(end_s), measurement) AS rank, count(*) OVER () AS total
    FROM measurements
    JOIN spans ON spans.measurement = measurements.id
    WHERE cell = ?
    GROUP BY measurement
)
SELECT *
FROM spans
WHERE measurement = (SELECT measurement FROM lengths WHERE rank = (total + 1) / 2)
ORDER BY position
