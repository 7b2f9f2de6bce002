INSERT INTO comparisons (
    experiment, position,
    context, note
) VALUES (?, ?, ?, ?)
