UPDATE cells SET status = 'ok' WHERE id = ? AND status = 'pending'
