INSERT INTO measurements (cell, round, position, warmups, conditions, disturbed)
VALUES (?, ?, ?, ?, ?, ?)
