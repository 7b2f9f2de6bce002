UPDATE cells SET status = 'superseded' WHERE comparison = ?
