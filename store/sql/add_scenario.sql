INSERT INTO scenarios (
    run, position,
    name, description, path, text, overrides, seed
) VALUES (?, ?, ?, ?, ?, ?, ?, ?)
