-- A run has no parent and no position, so the first two parameters go unused.
INSERT INTO runs (uuid, host, started, finished, status, machine, origin, batch)
VALUES (?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10)
