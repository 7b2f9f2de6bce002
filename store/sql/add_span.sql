INSERT INTO spans (measurement, position, stream, kind, start_s, end_s, busy_s)
VALUES (?, ?, ?, ?, ?, ?, ?)
