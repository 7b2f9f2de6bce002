-- 0 stands for the latest run.
SELECT id, 1 AS position, uuid, host, started, finished, status, machine, origin, batch
FROM runs
WHERE id = coalesce(nullif(?, 0), (SELECT max(id) FROM runs))
