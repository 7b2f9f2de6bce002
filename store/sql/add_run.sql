-- A run has no parent and no position. The first parameter is its number, or 0 for the next one.
INSERT INTO runs (id, uuid, host, started, finished, status, machine, origin, batch)
VALUES (nullif(?1, 0), ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10)
