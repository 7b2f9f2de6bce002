UPDATE runs SET status = ?2, finished = ?3, machine = ?4, batch = ?5 WHERE id = ?1
