-- A run's number, then text that sorts later for a later state of it. Measurements alone would not do:
-- resuming deletes those of an unfinished round. The times only settle a tie between copies that
-- were resumed apart.
SELECT runs.id,
       printf('%d %09d %d %012d %020.6f %020.6f',
              runs.status = 'done',
              json_array_length(runs.machine, '$.resumed'),
              runs.status <> 'unfinished',
              total((cells.status IN ('skipped', 'failed')) + (SELECT count(*) FROM measurements WHERE cell = cells.id)),
              runs.finished,
              json_extract(runs.machine, '$.resumed[#-1].started'))
FROM runs
LEFT JOIN scenarios ON scenarios.run = runs.id
LEFT JOIN experiments ON experiments.scenario = scenarios.id
LEFT JOIN comparisons ON comparisons.experiment = experiments.id
LEFT JOIN cells ON cells.comparison = comparisons.id
WHERE runs.uuid = ?
GROUP BY runs.id
