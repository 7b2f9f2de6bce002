UPDATE cells SET status = ?2, reason = ?3 WHERE id = ?1
