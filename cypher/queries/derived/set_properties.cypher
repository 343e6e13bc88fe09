SET node = row
