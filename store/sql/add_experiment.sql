INSERT INTO experiments (
    scenario, position,
    name, question, variable, note, tolerance, method, claims
) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)
