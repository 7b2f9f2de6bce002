SELECT id, position, level, baseline, workload, params, definition, differs, placement, gpu, status, reason
FROM cells
WHERE comparison = ?
ORDER BY position
