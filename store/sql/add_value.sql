INSERT INTO sample_values (measurement, metric, repetition, started, value)
VALUES (?, ?, ?, ?, ?)
