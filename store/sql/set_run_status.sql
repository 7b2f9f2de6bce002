UPDATE runs SET status = ?2, finished = ?3 WHERE id = ?1
